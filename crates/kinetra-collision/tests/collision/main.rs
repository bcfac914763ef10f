//! Tests of shapes, contacts and queries.

mod broad;
