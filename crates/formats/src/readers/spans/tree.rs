//! Tells the spans of one trace as a conversation. Each model span's output is a turn; its input
//! adds only what is new, and tool spans give the results.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use emend_domain::{Json, Trace};

use super::node::{Node, plain, run};
use super::{Kind, Span};
use crate::readers::blocks::{Conversation, Extra, Fields, Item, Reply, Return};

/// `conversation` holds the trace's id and metadata.
pub fn read(mut spans: Vec<Span>, conversation: Conversation) -> Result<Trace, String> {
    spans.sort_by_key(|span| span.time);
    let names: HashMap<String, (Kind, String)> =
        spans.iter().map(|span| (span.id.clone(), (span.kind, span.name.clone()))).collect();
    let parents: HashSet<String> = spans.iter().map(|span| span.parent.clone()).collect();
    let around_model: HashSet<String> =
        spans.iter().filter(|it| it.kind == Kind::Model).map(|it| it.parent.clone()).collect();
    // Two libraries may each record the same call, one span inside the other.
    for span in &mut spans {
        let twice = match span.kind {
            Kind::Model => !span.id.is_empty() && around_model.contains(&span.id),
            _ => names.get(&span.parent).is_some_and(|it| it.0 == Kind::Tool && it.1 == span.name),
        };
        if twice {
            span.kind = Kind::Other;
        }
    }
    let mut nodes: Vec<Node> = spans.into_iter().map(Node::new).collect();
    let is_root = |it: &Node| it.span.kind == Kind::Other && !names.contains_key(&it.span.parent);
    let root = nodes.iter().position(is_root).map(|at| nodes.remove(at));
    let mut root = root.unwrap_or_else(|| Node::new(Span::default()));

    let mut story = Story { conversation, ..Story::default() };
    let answer = story.open(&mut root, &nodes);
    if let (Some(Item::User(task)), Some(first)) =
        (root.task(), nodes.iter_mut().find(|it| it.is_model()))
    {
        first.mark_context_before(&task.text);
    }
    let mut others = Vec::new();
    for node in nodes {
        match node.span.kind {
            Kind::Model => story.add_model(node),
            Kind::Tool => story.add_tool(node.span),
            // Frames such as chains only pass on what the spans inside them hold.
            Kind::Other if parents.contains(&node.span.id) => {}
            Kind::Other => others.extend(story.add_other(node.span)),
        }
    }
    let mut conversation = story.conversation;
    if !story.has_model {
        conversation.extend(root.said);
    }
    if answer == Answer::Root || !conversation.ends_with_reply() {
        conversation.answer = plain(root.span.output);
    }
    conversation.extra.put("name", root.span.name);
    conversation.extra.put("error", root.span.error.unwrap_or_default());
    conversation.extra.append(root.span.extra);
    conversation.extra.put("other_spans", others);
    let trace = conversation.finish();
    if trace.steps.is_empty() && trace.task.is_empty() && trace.final_answer.is_none() {
        let id = trace.id;
        return Err(format!(
            "the spans of trace {id} hold no messages or tool calls; turn on the recording of content"
        ));
    }
    Ok(trace)
}

/// Where the final answer is.
#[derive(PartialEq)]
enum Answer {
    LastReply,
    Root,
}

#[derive(Default)]
struct Story {
    conversation: Conversation,
    /// The prompts told so far, each with the number of replies that came before it.
    told: HashSet<u64>,
    /// Prompts that came alone after the task and were answered, each with its system prompt.
    answered: HashSet<(u64, u64)>,
    hasher: RandomState,
    has_model: bool,
    /// The system prompt of the latest model span, if that span called a tool.
    caller: Option<u64>,
}

impl Story {
    /// Tells the system prompt and the task, where the first model span is not the place for them.
    fn open(&mut self, root: &mut Node, nodes: &[Node]) -> Answer {
        let mut models = nodes.iter().filter(|node| node.is_model());
        let Some(first) = models.next() else {
            // A graph's output holds its input again.
            if !root.said.iter().any(|item| matches!(item, Item::User(_))) {
                self.conversation.extend(std::mem::take(&mut root.asked));
            }
            self.ask(plain(std::mem::take(&mut root.span.input)));
            return Answer::LastReply;
        };
        let last = models.next_back();
        // Separate calls with no history are a workflow, which its root describes.
        if last.is_some_and(|last| !last.has_history()) && !root.span.input.is_blank() {
            self.ask(plain(std::mem::take(&mut root.span.input)));
            return Answer::Root;
        }
        if first.system().is_none() {
            // A bare call before the agent's own, such as one for a plan, is not its opening.
            let agent = last.filter(|last| last.has_history() && last.system().is_some());
            let opening = match agent {
                Some(agent) => [agent.system(), agent.task()],
                None => [root.system(), None],
            };
            opening.into_iter().flatten().for_each(|item| self.tell(0, item));
        }
        if first.task().is_none() {
            let task = root.task().or(plain(std::mem::take(&mut root.span.input))
                .map(|it| Item::User(it.into_text().into())));
            first.system().into_iter().chain(task).for_each(|item| self.tell(0, item));
        }
        Answer::LastReply
    }

    fn ask(&mut self, task: Option<Json>) {
        task.into_iter().for_each(|task| self.tell(0, Item::User(task.into_text().into())));
    }

    fn tell(&mut self, replies_before: usize, item: Item) {
        let is_new = match &item {
            Item::System(content) => self.told.insert(self.hasher.hash_one(&content.text)),
            Item::User(content) | Item::Context(content) => {
                self.told.insert(self.key(replies_before, &content.text))
            }
            _ => true,
        };
        if is_new {
            self.conversation.extend_with_repeats([item]);
        }
    }

    fn add_model(&mut self, Node { span, asked, mut said }: Node) {
        self.conversation.add_tools(span.tools);
        let is_reply = |item: &Item| matches!(item, Item::Agent(_));
        // The first span's history happened before the trace; later ones repeat what was told.
        let known =
            asked.iter().rposition(is_reply).filter(|_| self.has_model).map_or(0, |at| at + 1);
        let agent = self.hasher.hash_one(match asked.first() {
            Some(Item::System(content)) => content.text.as_str(),
            _ => "",
        });
        if let [Item::User(alone)] | [Item::System(_), Item::User(alone)] = &asked[..]
            && self.has_model
        {
            self.allow_repeat(agent, &alone.text, span.error.is_none());
        }
        let mut replies = 0;
        for (index, mut item) in asked.into_iter().enumerate() {
            // smolagents hands a result back in the user's role.
            if let Item::User(content) = &item
                && let Some(result) = content.text.strip_prefix("Observation:")
                && self.caller == Some(agent)
            {
                item = Item::Return(Return::of(result.trim_start().into()));
            }
            replies += usize::from(is_reply(&item));
            if index >= known || matches!(item, Item::System(_)) {
                self.tell(replies, item);
            }
        }
        let mut extra = span.extra;
        extra.put("error", span.error.unwrap_or_default());
        match said.iter_mut().find(|item| is_reply(item)) {
            Some(Item::Agent(reply)) => reply.content.extra.append(extra),
            _ => said.push(Item::Other(extra.into())),
        }
        let calls = said.iter().any(|item| matches!(item, Item::Agent(it) if !it.calls.is_empty()));
        self.caller = calls.then_some(agent);
        self.conversation.extend_as_one_turn(said);
        self.has_model = true;
    }

    /// Where the provider keeps the history, a second "yes" looks just like the first.
    fn allow_repeat(&mut self, agent: u64, prompt: &str, is_answered: bool) {
        let key = self.key(0, prompt);
        if self.answered.remove(&(agent, key)) {
            self.told.remove(&key);
        }
        if is_answered && !self.told.contains(&key) {
            self.answered.insert((agent, key));
        }
    }

    fn key(&self, replies_before: usize, prompt: &str) -> u64 {
        self.hasher.hash_one((replies_before, prompt))
    }

    /// A tool that no model called is a step of its own.
    fn add_tool(&mut self, span: Span) {
        if let Some(mut call) = self.conversation.pair_run(run(span)) {
            call.wrap_text("input");
            self.conversation.push(Item::Agent(Reply { calls: vec![call], ..Reply::default() }));
        }
    }

    /// Some frameworks record a tool's run as a plain span with the tool's name.
    fn add_other(&mut self, mut span: Span) -> Option<Json> {
        if !span.output.is_null() && self.conversation.awaits(&span.name) {
            self.add_tool(span);
            return None;
        }
        let mut kept = Extra::default();
        kept.put("name", std::mem::take(&mut span.name));
        kept.put("input", span.input);
        kept.put("output", span.output);
        kept.put("error", span.error.unwrap_or_default());
        Some(kept.into())
    }
}
