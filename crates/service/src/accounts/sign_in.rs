//! Proving who one is.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use emend_domain::api::accounts::{Me, PasswordChange, SignIn};

use super::throttle::Attempt;
use super::{passwords, secret};
use crate::store::users::{self, Account};
use crate::store::{Db, credentials};
use crate::{Caller, Error, Result, Service, clock};

pub const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const BROWSER_CHARS: usize = 200;

/// Where a request comes from.
pub struct Visitor {
    pub address: IpAddr,
    /// The `User-Agent` header.
    pub browser: String,
}

pub struct Session {
    pub secret: String,
    pub me: Me,
}

impl Service {
    /// The holder of a session's or a token's secret.
    pub async fn authenticate(&self, secret: &str) -> Result<Caller> {
        let caller = self.store.lookups.caller(secret::hash(secret)).await?;
        caller.ok_or_else(|| {
            Error::SignedOut("this session or token has ended; sign in again".into())
        })
    }

    pub async fn sign_in(&self, visitor: Visitor, form: SignIn) -> Result<Session> {
        let wrong = || Error::SignedOut("the username or the password is wrong".into());
        let account =
            self.verify(&visitor, form.username.trim(), form.password).await?.ok_or_else(wrong)?;
        let session = self.store.write(async move |db| {
            // The password may have been changed while it was being checked.
            if users::get(&mut *db, &account.name).await?.password_hash != account.password_hash {
                return Err(wrong());
            }
            start_session(db, account.id, &visitor).await
        });
        session.await
    }

    /// Ends the session or token that the caller showed.
    pub async fn sign_out(&self, caller: &Caller) -> Result<()> {
        self.revoke(caller, caller.credential).await
    }

    /// Ends the caller's other sessions too.
    pub async fn change_password(
        &self,
        caller: &Caller,
        visitor: Visitor,
        change: PasswordChange,
    ) -> Result<()> {
        let hash = self.passwords.hash(change.new).await?;
        if self.verify(&visitor, &caller.me.name, change.current).await?.is_none() {
            return Err(Error::Invalid("the current password is wrong".into()));
        }
        let (id, keep) = (caller.id, Some(caller.credential));
        self.store.write(async move |db| users::set_password(db, id, &hash, keep).await).await?;
        tracing::info!(user = caller.me.name, "password changed");
        Ok(())
    }

    async fn verify(
        &self,
        visitor: &Visitor,
        name: &str,
        password: String,
    ) -> Result<Option<Account>> {
        let account = users::find(self.store.read(), name).await?;
        let attempt =
            Attempt { name: secret::hash(&name.to_lowercase()), address: visitor.address };
        let throttle = self.throttle.clone();
        // Checked when the guess's turn comes, so that guesses sent together are counted.
        let verified = self.passwords.run(move || {
            throttle.check(&attempt, Instant::now())?;
            let stored = account.as_ref().and_then(|account| account.password_hash.as_deref());
            let right = passwords::matches(&password, stored)?;
            if !right {
                // An unknown name may be a password that was typed in the wrong box.
                let user = account.as_ref().map(|account| account.name.as_str());
                tracing::warn!(user, address = %attempt.address, "wrong password");
            }
            throttle.record(attempt, right, Instant::now());
            Ok(account.filter(|_| right))
        });
        verified.await
    }
}

pub(super) async fn start_session(db: &mut Db, user_id: i64, visitor: &Visitor) -> Result<Session> {
    let secret = secret::generate();
    let hash = secret::hash(&secret);
    let browser: String = visitor.browser.chars().take(BROWSER_CHARS).collect();
    credentials::insert(db, user_id, &hash, &browser, Some(clock::after(SESSION_LIFE))).await?;
    let caller = credentials::callers(db, &[hash]).await?.remove(0);
    let caller =
        caller.ok_or_else(|| Error::SignedOut("this account is disabled; ask an admin".into()))?;
    tracing::info!(user = caller.me.name, address = %visitor.address, "signed in");
    Ok(Session { secret, me: caller.me })
}
