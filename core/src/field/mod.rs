//! Arithmetic over Z_p.
