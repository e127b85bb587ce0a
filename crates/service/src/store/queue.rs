//! Choosing a person's next trace. The tables and their triggers are explained in the first
//! migration.

use std::hash::{DefaultHasher, Hash, Hasher};

use emend_domain::api::work::Upcoming;
use emend_domain::config::{Assignment, Strategy};

use super::{Db, Reader};
use crate::Result;

/// Under the random strategy the queue is shuffled once, and each person draws from this many at
/// its head, so that no two have the same order.
const DRAW: u32 = 16;

/// Reorders the queue if it was made under other rules.
pub async fn set_rules(db: &mut Db, rules: &Assignment) -> Result<()> {
    let strategy = match rules.strategy {
        Strategy::FixedOrder => "fixed_order",
        Strategy::Random => "random",
        Strategy::LeastAnnotated => "least_annotated",
    };
    let change = sqlx::query(
        "UPDATE queue_rules SET strategy = $1, overlap = $2 WHERE (strategy, overlap) IS NOT ($1, $2)",
    );
    let change = change.bind(strategy).bind(rules.annotators_per_trace);
    if change.execute(&mut *db).await?.rows_affected() > 0 {
        // Setting `seats` fires the trigger that chooses the lane.
        let reorder = sqlx::query(
            "DELETE FROM queue_cursors;
             UPDATE queue SET seats = seats, place = iif($1 = 'random', random() >> 16, trace_seq)",
        );
        reorder.bind(strategy).execute(db).await?;
    }
    Ok(())
}

/// What a person already has.
#[derive(sqlx::FromRow)]
pub struct Hands {
    /// The latest trace that they took and can still submit.
    pub current: Option<i64>,
    pub sent_back: Option<i64>,
    pub done: i64,
    pub skipped: i64,
}

pub async fn hands(db: &mut Db, user_id: i64) -> Result<Hands> {
    let query = sqlx::query_as(
        "SELECT done, skipped,
                (SELECT trace_seq FROM work INDEXED BY work_in_hand JOIN queue USING (trace_seq)
                 WHERE user_id = +$1 AND NOT finished AND (seated OR lane IS NOT NULL)
                 ORDER BY id DESC) AS current,
                (SELECT trace_seq FROM work INDEXED BY work_sent_back
                 WHERE user_id = +$1 AND verdict = 'returned' AND skip_note IS NULL
                 ORDER BY id) AS sent_back
         FROM progress WHERE user_id = +$1",
    );
    Ok(query.bind(user_id).fetch_one(db).await?)
}

/// A look for an open trace that the person has not finished.
pub struct Search {
    pub user_id: i64,
    pub strategy: Strategy,
    /// How many traces they have finished. It seeds the draw, so the next one can be foreseen.
    pub turn: i64,
}

impl Search {
    /// Finds the trace, and remembers how far there is nothing to find.
    pub async fn take(&self, db: &mut Db) -> Result<Option<i64>> {
        let (found, cursors) = self.run(db, None).await?;
        for (lane, place) in cursors {
            let query = sqlx::query("INSERT OR REPLACE INTO queue_cursors VALUES ($1, $2, $3)");
            query.bind(self.user_id).bind(lane).bind(place).execute(&mut *db).await?;
        }
        Ok(found)
    }

    /// What [`Search::take`] would find if `current` were finished.
    pub async fn foresee(&self, db: &mut Db, current: i64) -> Result<Option<Upcoming>> {
        let (found, _) = self.run(db, Some(current)).await?;
        let query = sqlx::query_as("SELECT id, content_hash FROM traces WHERE seq = $1");
        let row = query.bind(found).fetch_optional(db).await?;
        Ok(row.map(|(id, content_hash)| Upcoming { id, content_hash }))
    }

    async fn run(
        &self,
        db: &mut Db,
        except: Option<i64>,
    ) -> Result<(Option<i64>, Vec<(i64, i64)>)> {
        let mut cursors = Vec::new();
        let mut lane = -1;
        while let Some(next) = lane_after(&mut *db, lane).await? {
            lane = next;
            let head = self.head(db, lane, except).await?;
            cursors.push((lane, head.first().map_or(i64::MAX, |(_, place)| *place)));
            if !head.is_empty() {
                let mut draw = DefaultHasher::new();
                (self.user_id, self.turn).hash(&mut draw);
                return Ok((Some(head[draw.finish() as usize % head.len()].0), cursors));
            }
        }
        Ok((None, cursors))
    }

    /// The traces to draw from, with their places.
    async fn head(&self, db: &mut Db, lane: i64, except: Option<i64>) -> Result<Vec<(i64, i64)>> {
        let query = sqlx::query_as(
            "SELECT trace_seq, place FROM queue
             WHERE lane = +$2 AND trace_seq IS NOT +$3
               AND place >= coalesce((SELECT place FROM queue_cursors WHERE user_id = +$1 AND lane = +$2), $4)
               AND NOT EXISTS (SELECT 1 FROM work
                               WHERE work.trace_seq = queue.trace_seq AND user_id = +$1 AND finished)
             ORDER BY place LIMIT +$5",
        );
        let draw = if self.strategy == Strategy::Random { DRAW } else { 1 };
        let query = query.bind(self.user_id).bind(lane).bind(except).bind(i64::MIN).bind(draw);
        Ok(query.fetch_all(db).await?)
    }
}

async fn lane_after(db: impl Reader<'_>, lane: i64) -> Result<Option<i64>> {
    let query = sqlx::query_scalar("SELECT min(lane) FROM queue WHERE lane > $1");
    Ok(query.bind(lane).fetch_one(db).await?)
}

#[derive(sqlx::FromRow)]
pub struct Counts {
    pub done: u64,
    pub skipped: u64,
    /// Traces that the person could still submit, whatever their quota.
    pub open: u64,
    pub last: Option<String>,
}

pub async fn counts(db: impl Reader<'_>, user_id: i64) -> Result<Counts> {
    let query = sqlx::query_as(
        "SELECT done, skipped,
                open_traces - finished_open
                    + (SELECT count(*) FROM work INDEXED BY work_leased JOIN queue USING (trace_seq)
                       WHERE lease_until IS NOT NULL AND user_id = +$1 AND lane IS NULL) AS open,
                (SELECT traces.id FROM work JOIN traces ON seq = trace_seq
                 WHERE user_id = +$1 ORDER BY work.id DESC) AS last
         FROM progress, queue_rules WHERE user_id = +$1",
    );
    Ok(query.bind(user_id).fetch_one(db).await?)
}
