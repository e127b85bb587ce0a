//! The trainer formats. `examples` decides what is trained on; each format only writes it.

mod action;
mod chat;
mod conversation;
mod examples;
pub mod llama_factory;
mod message;
mod openai;
pub mod trl;

use emend_domain::Corrected;
use emend_domain::api::export::{Format, Reason};
use emend_domain::correction::Judgement;

use crate::Submission;
use crate::batch::{Flag, Rows};
use crate::fields::Fields;
use crate::table::Table;
use conversation::Conversation;
use examples::Example;

/// Each row repeats the trace up to it, so a long trace with every step corrected could give more
/// than memory holds. One correction's rows in one file end once they pass this.
const CORRECTION_BYTES: usize = 128 << 20;

/// Writes an example's columns: a pair if it has a rejected side, else a supervised row.
type Writer = fn(&mut Fields, &Example) -> Result<(), Reason>;

pub fn write(format: Format, corrected: &Corrected, submission: &Submission, tables: &mut [Rows]) {
    let conversation = Conversation::new(corrected, &submission.correction.judgements);
    for rows in tables {
        let writer: Writer = match (format, rows.table) {
            (Format::OpenAi, _) => openai::write,
            (Format::LlamaFactory, _) => llama_factory::write,
            (_, Table::Trajectories) => trl::write_trajectory,
            _ => trl::write,
        };
        let examples = match rows.table {
            Table::Dpo => conversation.pairs(),
            Table::Trajectories => vec![conversation.trajectory()],
            _ => conversation.steps(),
        };
        if examples.is_empty() {
            rows.leave_out(Reason::NoDifference);
        }
        let limit = rows.size() + CORRECTION_BYTES;
        for example in examples {
            let fits = rows.size() <= limit;
            let example = example.and_then(|it| fits.then_some(it).ok_or(Reason::TooLarge));
            let Ok(example) = example.map_err(|reason| rows.leave_out(reason)) else { continue };
            rows.push(
                |row| writer(row, &example).map(|()| flag(&example)),
                |row| {
                    // OpenAI's schema has no place for anything else.
                    if format != Format::OpenAi {
                        row.add("trace_id", &corrected.original.id)
                            .add("annotator", &submission.annotator)
                            .add("step_index", &example.step_index);
                    }
                },
            );
        }
    }
}

/// How many pairs a correction gives in `trl`, the default format, without writing them.
pub fn pair_count(corrected: &Corrected, judgements: &[Judgement]) -> usize {
    if !corrected.is_edited() {
        return 0;
    }
    let conversation = Conversation::new(corrected, judgements);
    conversation.pairs().iter().flatten().filter(|pair| trl::check(pair).is_ok()).count()
}

fn flag(example: &Example) -> Option<Flag> {
    match &example.rejected {
        Some(rejected) => rejected.shows_the_same(&example.chosen).then_some(Flag::ThoughtOnly),
        None => example.cut_short.then_some(Flag::CutShort),
    }
}
