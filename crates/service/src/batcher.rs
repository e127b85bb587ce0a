//! Lets calls that are waiting at the same moment share one query. sqlx runs each on the
//! connection's thread, and the trip there and back costs more than reading or writing a row.

use tokio::sync::{mpsc, oneshot};

use crate::{Error, Result};

/// A call never waits for company: a batch is what arrived while the last one ran.
pub struct Batcher<I, O>(mpsc::UnboundedSender<(I, oneshot::Sender<Result<O>>)>);

impl<I: Send + 'static, O: Send + 'static> Batcher<I, O> {
    /// `run` gives an output for each input, in order, or an error for them all.
    pub fn start<C, F>(context: C, run: fn(C, Vec<I>) -> F) -> Self
    where
        C: Clone + Send + 'static,
        F: Future<Output = Result<Vec<O>>> + Send + 'static,
    {
        let (sender, mut calls) = mpsc::unbounded_channel::<(I, oneshot::Sender<_>)>();
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while calls.recv_many(&mut batch, usize::MAX).await > 0 {
                let (inputs, replies): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
                let outputs: Vec<_> = match run(context.clone(), inputs).await {
                    Ok(outputs) => outputs.into_iter().map(Ok).collect(),
                    Err(error) => replies.iter().map(|_| Err(error.clone())).collect(),
                };
                for (reply, output) in replies.into_iter().zip(outputs) {
                    // The caller may have gone away.
                    reply.send(output).ok();
                }
            }
        });
        Batcher(sender)
    }

    pub async fn call(&self, input: I) -> Result<O> {
        let (reply, output) = oneshot::channel();
        self.0.send((input, reply)).map_err(Error::internal)?;
        output.await.map_err(Error::internal)?
    }
}
