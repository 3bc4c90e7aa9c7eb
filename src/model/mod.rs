//! The plain data that the other layers exchange, with its pure rules: cases, comparing, settings,
//! scores, expectations, notes, omissions and the JSON schema. Nothing here starts a process.

pub mod compare;
pub mod config;
pub mod corpus;
pub mod expectation;
pub mod note;
pub mod omission;
pub mod schema;
pub mod scoring;
