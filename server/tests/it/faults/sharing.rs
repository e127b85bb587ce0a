//! Several processes on one project.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use super::writers::Writers;
use super::{assert_sound, size, traces_named};
use crate::support::{App, Project, signal, traces};

#[test]
fn of_servers_that_start_at_once_one_serves_and_the_others_say_why_not() {
    for _ in 0..size(1, 30) {
        let project = Project::new("", &traces(3));
        let mut servers = [(); 4].map(|()| {
            let mut command = project.command(&["start", "-p", "0"]);
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        });
        let serves = (servers.each_mut())
            .map(|server| BufReader::new(server.stdout.as_mut().unwrap()).lines().next().is_some());
        let messages = servers.map(|mut server| {
            server.kill().unwrap();
            String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap()
        });
        let refused = messages.iter().filter(|it| it.contains("another emend is already serving"));
        assert_eq!(
            (serves.iter().filter(|it| **it).count(), refused.count()),
            (1, 3),
            "{messages:?}"
        );
    }
}

#[test]
fn commands_beside_the_server_all_succeed_and_no_save_fails() {
    let (mut app, count) = (App::start("", &traces(4)), size(1200, 100_000));
    app.project.write("more.jsonl", traces_named("more", count));
    let run = Writers::new(&app, 4).undisturbed(&mut app, |app, progress| {
        progress.wait_for(10);
        let project = &app.project;
        thread::scope(|scope| {
            for command in
                ["import more.jsonl", "import more.jsonl", "export --output out", "backup copy.db"]
            {
                scope.spawn(move || project.run(&Vec::from_iter(command.split(' '))).ok());
            }
        });
    });
    assert_eq!(assert_sound(&app)["traces"], 4 + count);
    println!(
        "two imports of {count} traces, an export and a backup: {} saves, the slowest in {:.0?}",
        run.acknowledged, run.slowest
    );
}

#[test]
fn a_suspended_import_fails_saves_with_the_cause_and_both_go_on_when_it_resumes() {
    let (mut app, count) = (App::start("", &traces(1)), 20_000);
    app.project.write("more.jsonl", traces_named("more", count));
    let mut writers = Writers::new(&app, 1);
    let mut import = app.project.command(&["import", "more.jsonl"]);
    let import = import.stdout(Stdio::piped()).spawn().unwrap();
    // Until it is caught in a write. Ctrl+Z sends TSTP, which a process with no shell ignores.
    let run = writers.run(&mut app, |_, progress| {
        for _ in 0..2000 {
            signal("STOP", &import);
            progress.wait_for(3);
            signal("CONT", &import);
            if progress.is_over() {
                break;
            }
            thread::sleep(Duration::from_millis(5));
        }
    });
    assert!(import.wait_with_output().unwrap().status.success());
    let [Some(refusal)] = &run.failures[..] else { panic!("{:?}", run.failures) };
    assert!(refusal.error(507).contains("`emend import` was suspended"));
    writers.undisturbed(&mut app, |_, _| {});
    assert_eq!(assert_sound(&app)["traces"], 1 + count);
}

#[test]
fn a_process_that_is_suspended_while_it_waits_its_turn_blocks_nobody_for_ever() {
    let app = App::start("", &traces(1));
    let (a, held) = (app.annotator("a"), app.project.hold_writes());
    thread::scope(|scope| {
        let command = scope.spawn(|| app.project.run(&["token", "a"]).failed());
        let refusal = a.save("t1", serde_json::json!({})).error(507);
        assert!(refusal.contains("Ctrl+Z") && command.join().unwrap().contains("Ctrl+Z"));
    });
    drop(held);
    assert_eq!(a.draft("t1", "text")["revision"], 1);
}
