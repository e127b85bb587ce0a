use std::path::PathBuf;

use anyhow::ensure;
use emend_domain::Config;
use emend_formats::input::{Options, Survey};

use super::import::Format;

#[derive(clap::Args)]
pub struct Args {
    /// A file, folder or glob of traces
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: Format,
    /// Read with this config's key names
    #[arg(short, long, value_hint = clap::ValueHint::FilePath)]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config: Config = args.config.as_deref().map(super::load).transpose()?.unwrap_or_default();
    let format = args.format.name.as_deref().or(config.format.as_deref());
    let options = Options { mapping: &config.mapping, format, encoding: None };
    let survey = Survey::take(&args.file, options, usize::MAX);
    if args.json {
        println!("{}", serde_json::to_string(&survey)?);
    } else {
        describe(&survey);
    }
    survey.doubts.iter().for_each(|doubt| eprintln!("note: {doubt}"));
    ensure!(survey.traces > 0, "no trace could be read from {}", args.file.display());
    Ok(())
}

fn describe(survey: &Survey) {
    let Survey { format, traces, steps, tool_calls, problems, without_task, .. } = survey;
    if let Some(format) = format {
        println!("Format      {format}\nTraces      {traces}");
        println!("Steps       {steps}\nTool calls  {tool_calls}");
    }
    if *without_task > 0 {
        println!("No task     {without_task}");
    }
    problems.iter().for_each(|problem| eprintln!("{problem}"));
}
