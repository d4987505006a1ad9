//! Storage that a device bounds and a host grows.
