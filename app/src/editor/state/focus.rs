//! Moving from step to step.

use emend_domain::correction::Fate;
use leptos::prelude::*;

use super::{Editor, StepId};
use crate::editor::widgets::{bring_into_view, element, once_built};

impl Editor {
    pub fn card_id(step: StepId) -> String {
        step.map_or("final-answer".into(), |step| format!("step-{step}"))
    }

    /// The current step's position among the rows, which the lists build even if it is far away.
    pub fn current_position(self) -> Signal<usize> {
        Memo::new(move |_| {
            let layout = self.layout.read();
            self.current
                .get()
                .and_then(|step| layout.position(step))
                .unwrap_or(layout.slots.len().saturating_sub(1))
        })
        .into()
    }

    /// Every step in the order shown, then the final answer.
    pub fn order(self) -> Vec<StepId> {
        self.layout.read_untracked().places().map(|place| Some(place.index)).chain([None]).collect()
    }

    /// The first step after (or before) the current one that passes `test`.
    pub fn neighbour(
        self,
        forward: bool,
        wrap: bool,
        test: impl Fn(StepId) -> bool,
    ) -> Option<StepId> {
        let mut order = self.order();
        if !forward {
            order.reverse();
        }
        let at = order
            .iter()
            .position(|step| *step == self.current.get_untracked())
            .map_or(0, |at| at + 1);
        let (before, after) = order.split_at(at);
        after.iter().chain(if wrap { before } else { &[] }).copied().find(|step| test(*step))
    }

    pub fn is_kept(self, step: StepId) -> bool {
        step.is_none_or(|step| {
            untrack(|| self.place(step)).is_some_and(|place| place.fate == Fate::Kept)
        })
    }

    pub fn focus_step(self, step: StepId) {
        self.reveal(step, Some(":scope"));
    }

    /// Goes to what the step did, or else to any text of it that can be edited.
    pub fn edit_step(self, step: StepId) {
        self.navigator.reading.set(false);
        let is_new = step.is_some_and(|step| step >= self.trace().steps.len());
        self.focus_inside(
            step,
            if is_new {
                ".call :is(select, input)|.action textarea|textarea"
            } else {
                ".action textarea|textarea"
            },
        );
    }

    pub fn edit_results(self, step: usize) {
        self.navigator.reading.set(false);
        self.open_results.update(|steps| steps.push(step));
        self.focus_inside(Some(step), ".result.notice textarea|.result textarea");
    }

    /// `selectors` are tried in turn; `|` separates them.
    pub fn focus_inside(self, step: StepId, selectors: &'static str) {
        self.reveal(step, Some(selectors));
    }

    pub fn reveal(self, step: StepId, focus: Option<&'static str>) {
        self.current.set(step);
        once_built(move || {
            let id = format!("#{}", Editor::card_id(step));
            let Some(card) = element(&id) else { return };
            bring_into_view(element(&format!("{id} mark.found")).as_ref().unwrap_or(&card));
            if let Some(selectors) = focus {
                let inner = selectors
                    .split('|')
                    .filter(|selector| *selector != ":scope")
                    .find_map(|selector| element(&format!("{id} :is({selector})")));
                let _ = inner.unwrap_or(card).focus();
            }
        });
    }
}
