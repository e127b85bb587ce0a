//! Gathers the steps of a corrected trace into messages, and marks those that may not be learnt.

use std::borrow::Cow;
use std::collections::BTreeSet;

use emend_domain::api::export::Reason;
use emend_domain::correction::{Entry, Judgement, Next, Row, Utterance};
use emend_domain::{Corrected, Json, Step, Trace, Turn};

use super::message::{Message, Reply, append};

/// A corrected trace as messages.
pub struct Conversation<'a> {
    pub corrected: &'a Corrected<'a>,
    pub original_ending: Step,
    pub system: Cow<'a, str>,
    pub messages: Vec<Message<'a>>,
    /// One for each of the agent's messages.
    pub targets: Vec<Target<'a>>,
}

/// One of the agent's messages, and whether it may be learnt.
#[derive(Default)]
pub struct Target<'a> {
    /// Its index in the conversation. Not to be used if it is barred.
    pub message: usize,
    pub calls_before: usize,
    pub steps: Vec<Utterance<'a>>,
    pub difference: Option<Difference>,
    pub barred: Option<Reason>,
}

/// Where a message departs from the original.
pub struct Difference {
    /// How many of the message's steps come before that.
    pub shared: usize,
    pub step_index: usize,
    pub rejected: Option<Next>,
}

struct Builder<'a> {
    conversation: Conversation<'a>,
    rows: std::iter::Peekable<std::vec::IntoIter<Row>>,
    open: Target<'a>,
    steps: usize,
    /// What the history holds that nothing may be learnt from.
    spoilt: Option<Reason>,
}

impl<'a> Conversation<'a> {
    pub fn new(corrected: &'a Corrected<'a>, judgements: &[Judgement]) -> Self {
        let (trace, keys) = (corrected.original, &corrected.original.keys);
        let incorrect = judgements.iter().filter(|judgement| judgement.is_incorrect());
        let incorrect: BTreeSet<_> = incorrect.map(|judgement| judgement.step_index).collect();
        let conversation = Conversation {
            corrected,
            original_ending: trace.ending(),
            system: trace.system.as_deref().unwrap_or_default().into(),
            messages: Vec::new(),
            targets: Vec::new(),
        };
        let rows = corrected.rows().into_iter().peekable();
        let mut builder =
            Builder { conversation, rows, open: Target::default(), steps: 0, spoilt: None };

        // Without its steps, an answer would be learnt as if it needed no work.
        builder.spoil_if(trace.has_unread_steps(), Reason::NotExpressible);
        if !trace.user_turns.iter().any(|turn| turn.is_task) {
            builder.user(trace.task.as_str().into());
        }
        for (at, entry) in corrected.entries.iter().enumerate() {
            let step = match entry {
                Entry::Step(step) => step,
                Entry::Turn(turn) => {
                    builder.turn(turn, trace);
                    continue;
                }
            };
            let said = Utterance::of_corrected(step, keys);
            if incorrect.contains(&step.index)
                && said.same_as(&Utterance::of_step(&trace.steps[step.index], keys))
            {
                builder.open.barred.get_or_insert(Reason::MarkedIncorrect);
            }
            builder.spoil_if(has_attachments(&step.step.0), Reason::NotExpressible);
            let shows_attachments = said.calls.iter().any(|call| has_attachments(call.0));
            builder.step(at, said);
            builder.spoil_if(!step.stale.is_empty(), Reason::BehindStaleResult);
            builder.spoil_if(shows_attachments, Reason::NotExpressible);
        }
        builder.step(corrected.entries.len(), Utterance::of_ending(&corrected.ending, keys));
        builder.close();
        builder.conversation
    }
}

impl<'a> Builder<'a> {
    /// Chat templates take one system message, at the start, and results only after their calls.
    /// Whatever else the agent was told is therefore the user's.
    fn turn(&mut self, turn: &'a Turn, trace: &'a Trace) {
        self.close();
        let text = if turn.is_task { &trace.task } else { &turn.text };
        match turn.role == "system" && self.conversation.messages.is_empty() {
            true => append(&mut self.conversation.system, text.into()),
            false => self.user(text.into()),
        }
        self.spoil_if(!turn.attachments.is_empty(), Reason::NotExpressible);
    }

    fn user(&mut self, text: Cow<'a, str>) {
        self.conversation.messages.push(Message::User(text));
    }

    fn step(&mut self, at: usize, said: Utterance<'a>) {
        if let Some(Row { rejected, .. }) = self.rows.next_if(|row| row.at == at) {
            let shared = self.open.steps.len();
            self.open.difference = Some(Difference { shared, step_index: self.steps, rejected });
        }
        self.steps += 1;
        let is_last = said.ends_message();
        let unasked = said.observation.filter(|_| said.action.is_none());
        self.open.steps.push(said);
        if is_last {
            self.close();
        }
        unasked.into_iter().for_each(|observation| self.user(observation.text()));
    }

    fn close(&mut self) {
        let calls_before = self.open.calls_before;
        let mut target =
            std::mem::replace(&mut self.open, Target { calls_before, ..Target::default() });
        if target.steps.iter().all(Utterance::is_empty) {
            return;
        }
        // No row holds what follows a spoilt history, so that needs no message.
        if self.spoilt.is_none() {
            // Where the agent spoke first, it answers an empty turn: no trainer learns from less.
            if self.conversation.messages.is_empty() {
                self.user("".into());
            }
            let reply = Reply::join(&target.steps, calls_before);
            self.open.calls_before += reply.calls.len();
            target.message = self.conversation.messages.len();
            self.conversation.messages.push(Message::Agent(reply));
        }
        target.barred = self.spoilt.or(target.barred);
        self.conversation.targets.push(target);
    }

    fn spoil_if(&mut self, condition: bool, reason: Reason) {
        self.spoilt = self.spoilt.or(condition.then_some(reason));
    }
}

/// These formats are text alone, and a turn that answers an image cannot be learnt without it.
fn has_attachments(part: &Json) -> bool {
    !part["attachments"].items().is_empty()
}
