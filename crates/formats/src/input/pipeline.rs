//! Turns records into entries a batch at a time, in parallel and in order.

use std::io;
use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::record::Record;
use super::{Batch, Entry, Options, Problem, Sink};
use crate::readers::{Collector, Outcome, Reader, Reading};

const BATCH_BYTES: usize = 512 << 10;
const BATCH_RECORDS: usize = 512;
/// Less than this is read before another thread would have woken, as in a folder of small files.
const SHARED_BYTES: usize = 32 << 10;
/// These outrun the database. Each further one would only add a heap of its own.
const MOST_THREADS: usize = 3;

const LEFT_OUT: &str = "the rows, events or spans before that may be incomplete, and are left out";

static THREADS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS));
    threads.thread_name(|_| "import".into()).build().expect("the system starts a few threads")
});

pub struct Pipeline<'a> {
    pub reader: Reader,
    collector: Option<Collector>,
    /// Each with its line.
    waiting: Vec<(usize, Record)>,
    waiting_bytes: usize,
    sink: Sink<'a>,
    sent_any: bool,
}

impl Pipeline<'_> {
    pub fn run(
        options: Options,
        sink: Sink,
        feed: impl FnOnce(&mut Pipeline) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut pipeline = Pipeline {
            reader: Reader::new(options.mapping, options.format).map_err(io::Error::other)?,
            collector: None,
            waiting: Vec::new(),
            waiting_bytes: 0,
            sink,
            sent_any: false,
        };
        let fed = feed(&mut pipeline);
        pipeline.convert()?;
        // The pieces of a file that could not be read to its end would make a trace with a hole.
        fed.map_err(|error| match pipeline.collector {
            Some(_) => io::Error::new(error.kind(), format!("{error}; {LEFT_OUT}")),
            None => error,
        })?;
        pipeline.end_group()?;
        match pipeline.sent_any {
            true => Ok(()),
            false => Err(io::Error::other("it holds no traces")),
        }
    }

    /// `bytes` is roughly what the record takes in memory.
    pub fn push(&mut self, line: usize, record: Record, bytes: usize) -> io::Result<()> {
        self.waiting.push((line, record));
        self.waiting_bytes += bytes;
        if self.waiting_bytes >= BATCH_BYTES || self.waiting.len() >= BATCH_RECORDS {
            self.convert()?;
        }
        Ok(())
    }

    /// Makes traces of the events, messages or spans so far: what follows does not continue them.
    pub fn end_group(&mut self) -> io::Result<()> {
        self.convert()?;
        let Some(collector) = self.collector.take() else { return Ok(()) };
        for gathered in collector.finish()? {
            let gathered = gathered?;
            let (line, bytes) = (gathered.line(), gathered.bytes());
            self.push(line, Record::Gathered(gathered), bytes)?;
        }
        self.convert()
    }

    /// Hands on traces that a reader has made already.
    pub fn send_outcomes(&mut self, outcomes: impl Iterator<Item = Outcome>) -> io::Result<()> {
        self.send_all(outcomes.map(Entry::admit))
    }

    fn send_all(&mut self, items: impl Iterator<Item = Result<Entry, Problem>>) -> io::Result<()> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for item in items {
            bytes += item.as_ref().map_or(0, Entry::bytes);
            batch.push(item);
            if bytes >= BATCH_BYTES || batch.len() >= BATCH_RECORDS {
                self.send(std::mem::take(&mut batch))?;
                bytes = 0;
            }
        }
        self.send(batch)
    }

    fn convert(&mut self) -> io::Result<()> {
        let reader = &self.reader;
        let read = |(line, record): (usize, Record)| {
            let Reading { outcomes, pieces } = record.read(line, reader);
            (outcomes.into_iter().map(Entry::admit).collect::<Batch>(), pieces)
        };
        let (items, pieces): (Vec<_>, Vec<_>) = match std::mem::take(&mut self.waiting_bytes) {
            ..SHARED_BYTES => self.waiting.drain(..).map(read).unzip(),
            _ => THREADS.install(|| self.waiting.par_drain(..).map(read).unzip()),
        };
        for piece in pieces.into_iter().flatten() {
            self.collector.get_or_insert_default().push(piece)?;
        }
        self.send_all(items.into_iter().flatten())
    }

    fn send(&mut self, batch: Batch) -> io::Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        self.sent_any = true;
        (self.sink)(batch)
    }
}
