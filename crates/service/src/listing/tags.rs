//! The filters that concern one annotator's work, as the tags that it must have.

use emend_domain::api::dashboard::{Filter, ReviewFilter, StatusFilter};

use crate::Result;
use crate::dashboard::facts::tag;
use crate::store::listing::Tags;
use crate::store::{Db, users};

pub async fn wanted(db: &mut Db, filter: &Filter) -> Result<Vec<Tags>> {
    let exactly = |tag: &str| (tag.to_owned(), tag.to_owned());
    let starting = |start: &str| (start.to_owned(), format!("{start}{}", char::MAX));
    let mut wanted = Vec::new();
    wanted.extend(filter.status.and_then(|status| match status {
        StatusFilter::Submitted => Some(starting("review:")),
        StatusFilter::Edited => Some(exactly("status:edited")),
        StatusFilter::Unedited => Some(exactly("status:unedited")),
        StatusFilter::Draft => Some(exactly("status:draft")),
        StatusFilter::Skipped => Some(exactly("status:skipped")),
        StatusFilter::Unsubmitted => None,
    }));
    wanted.extend(filter.review.map(|review| match review {
        ReviewFilter::Pending => starting("review:pending"),
        ReviewFilter::Resubmitted => exactly("review:pending again"),
        ReviewFilter::Approved => exactly("review:approved"),
        ReviewFilter::Rejected => exactly("review:rejected"),
        ReviewFilter::Returned => exactly("review:returned"),
    }));
    wanted.extend(filter.period.as_deref().map(|period| starting(&tag("period", period))));
    for (kind, value) in [
        ("tool", &filter.tool),
        ("field", &filter.field),
        ("position", &filter.position),
        ("error_type", &filter.error_type),
        ("distance", &filter.distance),
    ] {
        wanted.extend(value.as_deref().map(|value| exactly(&tag(kind, value))));
    }
    if let Some(name) = &filter.annotator {
        let id = users::find(db, name).await?.map_or(0, |account| account.id);
        wanted.push(exactly(&format!("annotator:{id}")));
    }
    Ok(wanted)
}
