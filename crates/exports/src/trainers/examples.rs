//! What a correction teaches: a history, the turn to learn, and the turn to unlearn.

use emend_domain::api::export::Reason;
use emend_domain::correction::{Next, Utterance};
use emend_domain::{Tool, Trace};

use super::action;
use super::conversation::{Conversation, Difference, Target};
use super::message::{Message, Reply};

pub struct Example<'a> {
    pub system: &'a str,
    pub tools: Vec<&'a Tool>,
    /// Opens with the user, and ends with the user or with calls and their results.
    pub history: &'a [Message<'a>],
    pub chosen: Reply<'a>,
    pub rejected: Option<Reply<'a>>,
    /// The corrected step's position in the corrected trace. The final answer follows the last.
    pub step_index: usize,
    /// For a trajectory that stops before the trace does.
    pub cut_short: bool,
}

impl<'a> Conversation<'a> {
    /// A supervised example for each corrected step.
    pub fn steps(&self) -> Vec<Result<Example<'_>, Reason>> {
        let example = |(target, difference): (&Target, &Difference)| {
            self.example(target, self.reply(target)?.clone(), None, difference.step_index)
        };
        self.differences().map(example).collect()
    }

    /// A preference pair for each corrected step.
    pub fn pairs(&self) -> Vec<Result<Example<'_>, Reason>> {
        self.differences().map(|(target, difference)| self.pair(target, difference)).collect()
    }

    /// The whole run, as far as every turn of it may be learnt.
    pub fn trajectory(&self) -> Result<Example<'_>, Reason> {
        let barred = |target: &Target| match self.reply(target) {
            Ok(reply) => reply.has_broken_arguments().then_some(Reason::NotExpressible),
            Err(reason) => Some(reason),
        };
        let stop = self.targets.iter().enumerate().find_map(|(at, it)| Some((at, barred(it)?)));
        let kept = &self.targets[..stop.map_or(self.targets.len(), |(at, _)| at)];
        let first = kept.iter().find_map(|target| target.difference.as_ref());
        let step_index = match (first, stop) {
            (Some(first), _) => first.step_index,
            // What is left would be the original's own start.
            (None, Some((_, reason))) => return Err(reason),
            (None, None) => self.first_changed_step(),
        };
        let last = kept.last().ok_or(Reason::NoDifference)?;
        let example = self.example(last, self.reply(last)?.clone(), None, step_index)?;
        Ok(Example { cut_short: stop.is_some(), ..example })
    }

    fn first_changed_step(&self) -> usize {
        let steps = self.corrected.steps().zip(&self.corrected.original.steps);
        steps.take_while(|(corrected, original)| *corrected.step == **original).count()
    }

    fn differences(&self) -> impl Iterator<Item = (&Target<'a>, &Difference)> {
        self.targets.iter().filter_map(|target| Some((target, target.difference.as_ref()?)))
    }

    /// The target's message, if it may be learnt.
    fn reply(&self, target: &Target) -> Result<&Reply<'a>, Reason> {
        target.barred.map_or(Ok(()), Err)?;
        match &self.messages[target.message] {
            Message::Agent(reply) => Ok(reply),
            Message::User(_) => unreachable!("a target is made with its message"),
        }
    }

    fn pair(&self, target: &Target<'a>, difference: &Difference) -> Result<Example<'_>, Reason> {
        let chosen = self.reply(target)?.clone();
        let instead = self.original_from(difference.rejected);
        let steps = target.steps[..difference.shared].iter().chain(&instead);
        let mut sides = [chosen, Reply::join(steps, target.calls_before)];
        // Otherwise the pair would teach the spelling of a call instead of the correction.
        if sides.iter().any(Reply::uses_act) {
            sides.iter_mut().for_each(Reply::write_actions_as_text);
        }
        let [chosen, rejected] = sides;
        if rejected.is_empty() || rejected.teaches_the_same(&chosen) {
            return Err(Reason::NoDifference);
        }
        self.example(target, chosen, Some(rejected), difference.step_index)
    }

    /// The original's steps from `first` to the end of that message.
    fn original_from(&self, first: Option<Next>) -> Vec<Utterance<'_>> {
        let Trace { steps, user_turns, keys, .. } = self.corrected.original;
        let first = match first {
            Some(Next::Step(index)) => index,
            Some(Next::FinalAnswer) => steps.len(),
            None => return Vec::new(),
        };
        let next_turn = user_turns.iter().map(|turn| turn.before_step).find(|step| *step > first);
        let steps = steps[first..].iter().map(|step| Utterance::of_step(step, keys));
        let rest = steps.chain([Utterance::of_ending(&self.original_ending, keys)]);
        let mut message = Vec::new();
        for said in rest.take(next_turn.unwrap_or(usize::MAX) - first) {
            let is_last = said.ends_message();
            message.push(said);
            if is_last {
                break;
            }
        }
        message
    }

    fn example<'e>(
        &'e self,
        target: &Target,
        chosen: Reply<'e>,
        rejected: Option<Reply<'e>>,
        step_index: usize,
    ) -> Result<Example<'e>, Reason> {
        if chosen.has_broken_arguments() {
            return Err(Reason::NotExpressible);
        }
        let (trace, history) = (self.corrected.original, &self.messages[..target.message]);
        let mut example = Example {
            system: &self.system,
            tools: trace.tools.iter().collect(),
            history,
            chosen,
            rejected,
            step_index,
            cut_short: false,
        };
        if example.replies().any(Reply::uses_act) && trace.tool(action::ACT).is_none() {
            example.tools.push(&action::ACT_TOOL);
        }
        Ok(example)
    }
}

impl<'a> Example<'a> {
    /// For formats that cannot hold arguments which are not JSON.
    pub fn require_object_arguments(&self) -> Result<(), Reason> {
        match self.replies().any(Reply::has_broken_arguments) {
            true => Err(Reason::NotExpressible),
            false => Ok(()),
        }
    }

    /// Every message of the agent's, in the history and on both sides.
    fn replies(&self) -> impl Iterator<Item = &Reply<'a>> {
        let earlier = self.history.iter().filter_map(|message| match message {
            Message::Agent(reply) => Some(reply),
            Message::User(_) => None,
        });
        earlier.chain([&self.chosen]).chain(&self.rejected)
    }
}
