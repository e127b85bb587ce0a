//! What Potato's editor stored, as edits of the trace that emend holds.

use std::borrow::Cow;

use emend_diff::keep_line_ends;
use emend_domain::correction::{Edit, revise};
use emend_domain::trace::CallPart;
use emend_domain::{Field, Json, Step, Trace};
use itertools::Itertools;

/// An edit, and whether it was made on the text that the trace still has.
pub struct Found {
    pub edit: Edit,
    pub fits: bool,
}

/// A field of a step or, with `None`, of the ending.
type Place = (Option<usize>, Field);

/// Each edit, or why it has no place.
pub fn read(stored: &Json, trace: &Trace) -> Vec<Result<Found, String>> {
    let in_steps = stored["steps"].items().iter().filter_map(|entry| {
        let change = Change::of(entry)?;
        let index: usize = entry["step_index"].as_number()?;
        let field = entry["field"].as_str().unwrap_or(&trace.keys.action);
        let Some(place) = change.place(trace, index, Field::key(field)) else {
            return Some(Err(format!(
                "the edit of `{field:.50}` in Potato's step {}, as emend numbers this trace's \
                 steps otherwise and the edited text is not in exactly one of them",
                index.saturating_add(1)
            )));
        };
        change.at(trace, place).map(Ok)
    });
    let answer = Change::of(&stored["final_answer"])
        .and_then(|change| change.at(trace, (None, trace.answer_field())));
    in_steps.chain(answer.map(Ok)).collect()
}

/// One box of Potato's editor.
struct Change<'a> {
    shown: Cow<'a, str>,
    shown_json: Option<Json>,
    typed: &'a str,
    reason: Cow<'a, str>,
}

impl Change<'_> {
    fn of(entry: &Json) -> Option<Change<'_>> {
        let (shown, typed) = (entry["original_text"].text(), entry["edited_text"].as_str()?);
        let (shown_json, reason) = (Json::parse(&shown).ok(), entry["reason"].text());
        (keep_line_ends(&shown, typed) != shown).then_some(Change {
            shown,
            shown_json,
            typed,
            reason,
        })
    }

    /// Potato counts the items of the source's list. Where emend has made turns of those, only
    /// the text tells which field is meant.
    fn place(&self, trace: &Trace, index: usize, field: Field) -> Option<Place> {
        let named = (Some(index), field);
        let holds = |(step, field): &Place| {
            !self.shown.is_empty() && self.fits(trace.original(*step, field).as_deref())
        };
        if !trace.is_folded && holds(&named) {
            return Some(named);
        }
        let in_steps = trace.steps.iter().enumerate();
        let in_steps = in_steps.flat_map(|(at, step)| fields(step).map(move |it| (Some(at), it)));
        let ending = [trace.answer_field(), Field::key(&trace.keys.thought)].map(|it| (None, it));
        let places = in_steps.chain(ending);
        if trace.is_folded || trace.format != "flat" {
            return places.filter(holds).exactly_one().ok();
        }
        // A flat step keeps its number, but its `tool` and `args` have become a call.
        let of_calls = places.filter(|(step, field)| *step == named.0 && field.call().is_some());
        Some(of_calls.filter(holds).exactly_one().ok().unwrap_or_else(|| named.clone()))
    }

    fn fits(&self, value: Option<&Json>) -> bool {
        match (value, &self.shown_json) {
            (None | Some(Json::String(_)), _) => {
                let text = value.map(Json::text).unwrap_or_default();
                keep_line_ends(&text, &self.shown) == text
            }
            (Some(value), Some(shown)) => is_shown_as(value, shown, &mut Vec::new()),
            (Some(_), None) => false,
        }
    }

    /// `None` if emend does not count it as an edit.
    fn at(&self, trace: &Trace, (step, field): Place) -> Option<Found> {
        let value = trace.original(step, &field);
        let value = value.as_deref();
        let text = match (value, &self.shown_json, Json::parse(self.typed)) {
            (Some(value), Some(shown), Ok(mut typed)) if value.as_str().is_none() => {
                let mut rounded = Vec::new();
                is_shown_as(value, shown, &mut rounded);
                respell(&mut typed, shown, value, &rounded);
                typed.spaced()
            }
            _ => self.typed.into(),
        };
        revise(&field, value, &text)?;
        let edit = Edit { reason: self.reason.to_string(), ..Edit::new(step, field, text) };
        Some(Found { edit, fits: self.fits(value) })
    }
}

fn fields(step: &Step) -> impl Iterator<Item = Field> {
    let keys = step.0.as_object().into_iter().flat_map(|step| step.keys()).map(Field::key);
    let parts = [CallPart::Name, CallPart::Arguments, CallPart::Result];
    keys.chain((0..step.calls().len()).flat_map(move |call| parts.map(|it| Field::Call(call, it))))
}

/// A number too long for JavaScript: as it was shown, and as it is.
type Rounded<'a> = (&'a Json, &'a Json);

/// Potato shows a value with its keys sorted and its numbers as JavaScript prints them.
fn is_shown_as<'a>(value: &'a Json, shown: &'a Json, rounded: &mut Vec<Rounded<'a>>) -> bool {
    match (value, shown) {
        (Json::Number(digits), Json::Number(_)) => {
            if digits.len() > f64::DIGITS as usize {
                rounded.push((shown, value));
            }
            value.as_number::<f64>() == shown.as_number()
        }
        (Json::Array(items), Json::Array(others)) => {
            items.len() == others.len()
                && items.iter().zip(others).all(|(item, other)| is_shown_as(item, other, rounded))
        }
        (Json::Object(members), Json::Object(others)) => {
            members.0.len() == others.0.len()
                && members.iter().all(|(key, member)| is_shown_as(member, &shown[key], rounded))
        }
        _ => value == shown,
    }
}

/// Gives each number that the annotator left as it was shown, or only moved, its real digits.
fn respell(typed: &mut Json, shown: &Json, value: &Json, rounded: &[Rounded]) {
    match typed {
        Json::Number(_) if typed == shown && matches!(value, Json::Number(_)) => {
            *typed = value.clone();
        }
        Json::Number(_) => {
            if let Some((_, exact)) = rounded.iter().find(|(shown, _)| *shown == typed) {
                *typed = (*exact).clone();
            }
        }
        Json::Array(items) => (items.iter_mut().enumerate())
            .for_each(|(index, item)| respell(item, &shown[index], &value[index], rounded)),
        Json::Object(members) => (members.0.iter_mut())
            .for_each(|(key, item)| respell(item, &shown[&**key], &value[&**key], rounded)),
        _ => {}
    }
}
