//! What whoever runs the server does to the project as a whole.

use std::path::Path;

use emend_domain::api::accounts::Role;

use crate::store::{Serving, queue};
use crate::{Caller, Error, Result, Service};

impl Service {
    /// Makes this the project's one server, and puts its rules of assignment in force.
    pub async fn begin_serving(&self) -> Result<Serving> {
        let serving = Serving::claim(&self.config.output_dir)?;
        let config = self.config.clone();
        self.store.write(async move |db| queue::set_rules(db, &config.assignment).await).await?;
        Ok(serving)
    }

    /// Copies the database as it stands to a new file, which appears only once it is whole.
    pub async fn back_up(&self, caller: &Caller, path: &Path) -> Result<()> {
        caller.require(Role::Admin)?;
        let failed =
            |cause: Error| Error::Storage(format!("cannot write {}: {cause}", path.display()));
        if path.exists() {
            return Err(failed(Error::Conflict("it exists already; choose another name".into())));
        }
        self.copy_to(&std::path::absolute(path)?).await.map_err(failed)
    }

    async fn copy_to(&self, path: &Path) -> Result<()> {
        let copy = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        self.store.copy_to(copy.path()).await?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(path).map_err(|error| error.error)?;
        Ok(())
    }
}
