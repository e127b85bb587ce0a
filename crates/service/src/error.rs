use std::io;

use emend_domain::Fault;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a use case did not happen. Every message but `Internal`'s is meant for the caller.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    /// A correction that cannot be saved or submitted as it is.
    #[error("{}", .faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("; "))]
    Faults { faults: Vec<Fault>, schema_mismatch: bool },
    #[error("{0}")]
    SignedOut(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("too many failed sign-ins; try again in {seconds} seconds")]
    Throttled { seconds: u64 },
    /// The disk or the database file is at fault, and whoever runs the server can mend it.
    #[error("{0}")]
    Storage(String),
    #[error(
        "another process keeps the database locked, so nothing was saved; if a command such as `emend import` was suspended with Ctrl+Z, resume or end it"
    )]
    Locked,
    #[error("{0}")]
    Internal(String),
}

const DISK_FULL: &str = "the disk is full, so nothing was saved; free some space and try again";

impl Error {
    pub fn internal(cause: impl ToString) -> Error {
        Error::Internal(cause.to_string())
    }

    pub fn no_trace(id: &str) -> Error {
        Error::NotFound(format!("there is no trace with the id {id:?}"))
    }
}

impl From<Vec<Fault>> for Error {
    fn from(faults: Vec<Fault>) -> Error {
        Error::Faults { faults, schema_mismatch: false }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        vec![fault].into()
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Error {
        // The low byte is the primary code of https://www.sqlite.org/rescode.html.
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
        let cause = match code.map(|code| code & 0xff) {
            Some(5) => return Error::Locked,
            Some(8 | 14) => "the database cannot be written; is it or its folder read-only?",
            Some(10) => "the disk could not be read or written; it may be full or failing",
            Some(11 | 26) => "the file is damaged or is not a database; restore a backup",
            Some(13) => DISK_FULL,
            _ => return Error::internal(error),
        };
        Error::Storage(cause.into())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Storage(match error.kind() {
            io::ErrorKind::StorageFull => DISK_FULL.into(),
            _ => error.to_string(),
        })
    }
}

/// JSON that the store holds was written by emend, so a fault in it is not the caller's.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Error {
        Error::internal(error)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Error {
        Error::internal(error)
    }
}
