//! The list of traces: search, filters and pages.

mod bits;
mod tags;

use emend_domain::api::accounts::Role;
use emend_domain::api::dashboard::{Filter, Listing, OverlapFilter, StatusFilter};

use crate::search::terms;
use crate::store::{Db, figures, listing, search, traces};
use crate::{Caller, Result, Service, text};
use bits::Bits;

const PAGE_SIZE: u64 = 50;
const SEARCH_CHARS: usize = 500;

impl Service {
    /// A page past the end gives the last one.
    pub async fn list_traces(&self, caller: &Caller, filter: &Filter) -> Result<Listing> {
        caller.require(Role::Reviewer)?;
        let words = text::at_most("search", filter.q.as_deref().unwrap_or_default(), SEARCH_CHARS)?;
        let query = (!words.is_empty()).then(|| terms::query(&words));
        let is_only_search = Filter { q: None, page: None, ..filter.clone() } == Filter::default();

        let db = &mut *self.store.read().begin().await?;
        let (total, matching_work, seqs) = match query {
            // The index counts its matches in under half the time that handing them over takes.
            Some(query) if is_only_search => {
                let total = listing::count_found(db, &query).await?;
                let skip = Paging::new(total, filter).skip();
                (total, None, listing::page_found(db, &query, skip, PAGE_SIZE).await?)
            }
            query => {
                let (chosen, matching_work) = choose(db, query.as_deref(), filter).await?;
                let skip = Paging::new(chosen.count(), filter).skip();
                let seqs = chosen.seqs().skip(skip as usize).take(PAGE_SIZE as usize).collect();
                (chosen.count(), matching_work, seqs)
            }
        };
        let Paging { page, pages } = Paging::new(total, filter);
        let traces = listing::rows(db, &seqs).await?;
        let unindexed = search::unindexed(db).await?;
        Ok(Listing { total, matching_work, page, pages, unindexed, traces })
    }
}

struct Paging {
    page: u64,
    pages: u64,
}

impl Paging {
    fn new(total: u64, filter: &Filter) -> Paging {
        let pages = total.div_ceil(PAGE_SIZE).max(1);
        Paging { page: filter.page.map_or(1, u64::from).clamp(1, pages), pages }
    }

    fn skip(&self) -> u64 {
        (self.page - 1) * PAGE_SIZE
    }
}

/// The traces that match and, if any filter concerns work, how many pieces of work do.
async fn choose(db: &mut Db, query: Option<&str>, filter: &Filter) -> Result<(Bits, Option<u64>)> {
    let last = figures::traces_and_covered(db).await?.0;
    let first = match &filter.after {
        Some(id) => traces::seq(&mut *db, id).await? as usize + 1,
        None => 1,
    };
    let mut chosen = Bits::span(first, last as usize);
    if let Some(query) = query {
        chosen.keep(&listing::found(db, query).await?.into());
    }
    if let Some(overlap) = filter.overlap {
        let disagreements = (overlap == OverlapFilter::Disputed).into();
        chosen.keep(&listing::covered(db, 2, disagreements).await?.into());
    }
    if filter.status == Some(StatusFilter::Unsubmitted) {
        chosen.remove(&listing::covered(db, 1, 0).await?.into());
    }

    let wanted = tags::wanted(db, filter).await?;
    if wanted.is_empty() {
        return Ok((chosen, None));
    }
    let (mut with_work, mut count) = (Bits::default(), 0);
    for (block, bits) in listing::tagged(db, &wanted, first / 64).await? {
        let bits = bits & chosen.block(block);
        with_work.add(block, bits);
        count += u64::from(bits.count_ones());
    }
    Ok((with_work, Some(count)))
}
