//! ReAct: lines that start with `Thought`, `Action` and `Observation`.

use emend_domain::config::Mapping;
use emend_domain::limits::TRACE_BYTES;
use emend_domain::{Json, Trace};
use itertools::{PeekNth, peek_nth};

use crate::readers::blocks::{Call, Content, Conversation, Exchange, Fields, Item, Reply, Return};
use crate::readers::format::{Format, Traces};
use crate::readers::steps::flat::TASKS;

/// Also reads a record that has such a text in one of its fields.
pub const FORMAT: Format = Format {
    name: "react",
    recognises: |record, _| text_key(record).is_some(),
    gathers: |_, _| None,
    read: read_record,
};

const LINES_AHEAD: usize = 1_000;
/// Text that is copied from a web page has the no-break one.
const SPACES: [char; 2] = [' ', '\u{a0}'];

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Question,
    Thought,
    Action,
    Input,
    Observation,
    Answer,
    /// Not part of the run; kept in the metadata under this key.
    Note(&'static str),
}

const LABELS: [(&str, Label); 9] = [
    ("Question", Label::Question),
    ("Thought", Label::Thought),
    ("Action Input", Label::Input),
    ("Action", Label::Action),
    ("Act", Label::Action),
    ("Observation", Label::Observation),
    ("Final Answer", Label::Answer),
    ("Reflections", Label::Note("reflections")),
    ("Correct answer", Label::Note("correct_answer")),
];

/// The label that `line` starts with, its number, and the rest of the line.
fn labelled(line: &str) -> Option<(Label, Option<u64>, &str)> {
    LABELS.into_iter().find_map(|(name, label)| {
        let after = name.chars().try_fold(line, |rest, letter| match letter {
            ' ' => rest.strip_prefix(SPACES),
            _ => rest.strip_prefix(|it: char| it.eq_ignore_ascii_case(&letter)),
        })?;
        let after = after.trim_start_matches(SPACES);
        let rest = after.trim_start_matches(|it: char| it.is_ascii_digit());
        Some((label, after[..after.len() - rest.len()].parse().ok(), rest.strip_prefix(':')?))
    })
}

pub fn is_labelled(line: &str) -> bool {
    labelled(line).is_some()
}

/// Whether the start of a file is text that `Reader::read_text` understands.
pub fn is_text_trace(start: &str) -> bool {
    let labels: Vec<Label> = start.lines().filter_map(|line| Some(labelled(line)?.0)).collect();
    let has = |wanted: &[Label]| labels.iter().any(|label| wanted.contains(label));
    has(&[Label::Action, Label::Answer]) && has(&[Label::Thought, Label::Observation])
}

/// The labelled sections of one run.
#[derive(Default)]
struct Sections {
    list: Vec<(Label, String)>,
    /// The last that a label had.
    number: Option<u64>,
    bytes: usize,
}

impl Sections {
    /// A line that `is_quoted` has no label, whatever it starts with.
    fn add(&mut self, line: &str, is_quoted: bool) {
        self.bytes += line.len() + size_of::<(Label, String)>();
        if self.bytes > TRACE_BYTES {
            return self.list.clear();
        }
        // Where steps have numbers, a bare `Action:` is a line of some tool's output.
        let counts = |(label, number, _): &(Label, Option<u64>, &str)| {
            let is_step = matches!(label, Label::Thought | Label::Action | Label::Observation);
            !is_quoted && (number.is_some() || self.number.is_none() || !is_step)
        };
        match (labelled(line).filter(counts), self.list.last_mut()) {
            (Some((label, number, rest)), _) => {
                self.number = number.or(self.number);
                self.list.push((label, rest.into()));
            }
            (None, Some((_, text))) => text.extend(["\n", line]),
            (None, None) => self.list.push((Label::Note("preamble"), line.into())),
        }
    }

    fn is_observing(&self) -> bool {
        self.list.last().is_some_and(|(label, _)| *label == Label::Observation)
    }

    fn of(text: &str) -> Sections {
        let mut sections = Sections::default();
        text.lines().for_each(|line| sections.add(line, false));
        sections
    }

    fn into_items(self, note: &mut impl FnMut(&str, String)) -> Vec<Item> {
        let (mut items, mut thought, mut answered) = (Vec::new(), Vec::new(), false);
        let sections = self.list.into_iter().map(|(label, text)| (label, text.trim().to_owned()));
        let mut sections = sections.peekable();
        while let Some((label, text)) = sections.next() {
            let finish = text.get(..7).filter(|start| start.eq_ignore_ascii_case("Finish["));
            let finish = finish.and_then(|_| text[7..].strip_suffix(']'));
            let mut reply = match (label, finish) {
                (Label::Action, Some(answer)) => Reply::saying(answer.into()),
                (Label::Answer, _) => Reply::saying(text),
                (Label::Action, None) => {
                    let call = match sections.next_if(|(next, _)| *next == Label::Input) {
                        Some((_, input)) => call_with_input(text, input),
                        None => Call::action(text),
                    };
                    Reply { calls: vec![call], ..Reply::default() }
                }
                _ => {
                    match label {
                        Label::Question => items.push(Item::User(text.into())),
                        Label::Note(key) => note(key, text),
                        Label::Observation if answered => note("final_observation", text),
                        Label::Observation => items.push(Item::Return(Return::of(text.into()))),
                        _ => thought.extend(Some(text).filter(|text| !text.is_empty())),
                    }
                    continue;
                }
            };
            answered = reply.calls.is_empty();
            thought.drain(..).for_each(|words| reply.think(words));
            items.push(Item::Agent(reply));
        }
        if !thought.is_empty() {
            items.push(Item::Agent(Reply { reasoning: thought.join("\n\n"), ..Reply::default() }));
        }
        items
    }

    fn into_trace(self, mut conversation: Conversation) -> Result<Trace, String> {
        if self.bytes > TRACE_BYTES {
            return Err(format!("the run is past the limit of {} MB", TRACE_BYTES >> 20));
        }
        let items = self.into_items(&mut |key, text| conversation.extra.put(key, text));
        conversation.extend(items);
        Ok(conversation.finish())
    }
}

fn call_with_input(name: String, input: String) -> Call {
    let meant_as_json = input.starts_with('{');
    let mut call = Call::new(String::new(), name, input.into());
    if !meant_as_json {
        call.wrap_text("input");
    }
    call
}

/// Gives each run in a log with the line that it starts on.
pub fn read_log(
    lines: impl Iterator<Item = String>,
) -> impl Iterator<Item = (usize, Result<Trace, String>)> {
    // What Reflexion and LangChain print around their runs.
    let is_banner = |line: &str| {
        line.starts_with("> Finished chain")
            || (line.starts_with("-----") && line.ends_with("-----") && line.contains(" AGENTS "))
    };
    let is_opening = |line: &str| line.starts_with("> Entering new ");
    let mut lines = peek_nth((1..).zip(lines).filter(move |(_, line)| !is_banner(line)));
    std::iter::from_fn(move || {
        let (mut sections, mut start) = (Sections::default(), None);
        // The line up to which the run is known to go on.
        let mut goes_on = 0;
        while let Some((number, line)) = lines.peek() {
            let (number, label) = (*number, labelled(line).map(|(label, ..)| label));
            let is_opening = is_opening(line);
            if (is_opening || label == Some(Label::Question)) && start.is_some() && number > goes_on
            {
                match sections.number.filter(|_| !is_opening && sections.is_observing()) {
                    Some(step) if let Some(line) = next_step_after(step, &mut lines) => {
                        goes_on = line
                    }
                    _ => break,
                }
            }
            if label.is_some_and(|label| !matches!(label, Label::Note(_))) {
                start.get_or_insert(number);
            }
            // LangChain's prompt ends on the label of the first thought, so its log lacks it.
            let (_, line) = lines.next()?;
            let is_quoted = number < goes_on && label == Some(Label::Question);
            sections.add(if is_opening { "Thought:" } else { &line }, is_quoted);
        }
        Some((start?, sections.into_trace(Conversation::default())))
    })
}

/// The line of the next numbered label, if its number follows `step`. Then a `Question:` on the
/// way there is a line of some tool's output.
fn next_step_after(
    step: u64,
    lines: &mut PeekNth<impl Iterator<Item = (usize, String)>>,
) -> Option<usize> {
    for ahead in 0..LINES_AHEAD {
        let (at, line) = lines.peek_nth(ahead)?;
        match labelled(line) {
            Some((_, Some(number), _)) => return (number > step).then_some(*at),
            Some((Label::Thought | Label::Action, None, _)) => return None,
            _ => {}
        }
    }
    None
}

fn text_key(record: &Json) -> Option<&str> {
    let mut members = record.as_object()?.iter();
    members.find(|(_, value)| value.as_str().is_some_and(is_text_trace)).map(|(key, _)| key)
}

fn read_record(mut record: Json, _: &Mapping) -> Traces {
    let key = text_key(&record).unwrap_or_default().to_owned();
    let sections = Sections::of(&record.take(&key).into_text());
    let mut conversation = Conversation::default();
    if sections.list.iter().all(|(label, _)| *label != Label::Question) {
        conversation.push(Item::User(record.take_any(TASKS).into()));
    }
    conversation.extra.keep(record);
    vec![sections.into_trace(conversation)]
}

/// Reads a chat in which the agent writes ReAct lines and the next turn is the observation.
pub fn read_turns(exchange: &mut Exchange) {
    let observed = |item: &Item| match item {
        Item::User(content) => labelled(&content.text).is_some_and(|it| it.0 == Label::Observation),
        _ => false,
    };
    if exchange.has_calls() || !exchange.items.iter().any(observed) {
        return;
    }
    for item in std::mem::take(&mut exchange.items) {
        match (observed(&item), item) {
            (true, Item::User(mut content)) => {
                content.text = labelled(&content.text).map_or("", |it| it.2).trim().into();
                exchange.items.push(Item::Return(content.into()));
            }
            (_, Item::Agent(reply)) if reply.reasoning.is_empty() => {
                let mut sections = Sections::of(&reply.content.text);
                if !sections.list.iter().any(|it| matches!(it.0, Label::Action | Label::Answer)) {
                    exchange.items.push(Item::Agent(reply));
                    continue;
                }
                for (label, _) in &mut sections.list {
                    if matches!(label, Label::Note(_) | Label::Question) {
                        *label = Label::Thought;
                    }
                }
                let mut items = sections.into_items(&mut |_, _| {});
                if let Some(Item::Agent(first)) = items.first_mut() {
                    first.content.append(Content { text: String::new(), ..reply.content });
                }
                exchange.items.extend(items);
            }
            (_, other) => exchange.items.push(other),
        }
    }
}
