//! What the formats share. A reader turns its source into [`Item`]s, and a [`Conversation`] turns
//! those into a trace.

pub mod attachment;
mod call;
mod conversation;
mod exchange;
mod fields;
mod item;
pub mod message;
mod pairing;
mod parts;
pub mod tools;

pub use call::{ARGUMENTS, Call, Return};
pub use conversation::Conversation;
pub use exchange::Exchange;
pub use fields::{Extra, Fields, list, listed};
pub use item::{Content, Item, Join, Reply};
