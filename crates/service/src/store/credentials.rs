//! Sessions and tokens, by the hash of their secret.

use emend_domain::api::accounts::{Credential, Me};
use sqlx::types::Json;

use super::{Db, Reader, variant};
use crate::{Caller, Result, clock};

/// The holder of each hash, if it still lets them in.
pub async fn callers(db: &mut Db, hashes: &[Vec<u8>]) -> Result<Vec<Option<Caller>>> {
    let query = sqlx::query_scalar(
        "SELECT json_group_array(json_array(key, users.id, credentials.id, name, role, browser_key))
         FROM jsonb_each($1) CROSS JOIN credentials ON hash = unhex(value) JOIN users ON users.id = user_id
         WHERE NOT disabled AND (expires_at IS NULL OR expires_at > $2)",
    );
    let wanted = Json(Vec::from_iter(hashes.iter().map(hex::encode)));
    let Json::<Vec<(usize, _, _, _, _, _)>>(found) =
        query.bind(wanted).bind(clock::now()).fetch_one(db).await?;
    let mut callers = vec![None; hashes.len()];
    for (at, id, credential, name, role, key) in found {
        callers[at] = Some(Caller { id, credential, me: Me { name, role, key } });
    }
    Ok(callers)
}

/// A session expires and a token does not.
pub async fn insert(
    db: &mut Db,
    user_id: i64,
    hash: &[u8],
    label: &str,
    expires_at: Option<i64>,
) -> Result<i64> {
    let query = sqlx::query(
        "DELETE FROM credentials WHERE user_id = $1 AND expires_at <= $4;
         INSERT INTO credentials (user_id, hash, kind, label, created_at, expires_at)
         VALUES ($1, $2, iif($5 IS NULL, 'token', 'session'), $3, $4, $5)",
    );
    let query = query.bind(user_id).bind(hash).bind(label).bind(clock::now()).bind(expires_at);
    Ok(query.execute(db).await?.last_insert_rowid())
}

pub async fn list(db: impl Reader<'_>, caller: &Caller) -> Result<Vec<Credential>> {
    let query = sqlx::query_as(
        "SELECT id, kind, label, created_at FROM credentials
         WHERE user_id = $1 AND (expires_at IS NULL OR expires_at > $2) ORDER BY id DESC",
    );
    let rows: Vec<(_, String, _, _)> =
        query.bind(caller.id).bind(clock::now()).fetch_all(db).await?;
    rows.into_iter()
        .map(|(id, kind, label, created_at)| {
            let (kind, created_at) = (variant(&kind)?, clock::rfc3339(created_at));
            Ok(Credential { id, kind, label, created_at, current: id == caller.credential })
        })
        .collect()
}

/// Whether the user had it.
pub async fn delete(db: &mut Db, user_id: i64, id: i64) -> Result<bool> {
    let query = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND id = $2");
    Ok(query.bind(user_id).bind(id).execute(db).await?.rows_affected() > 0)
}
