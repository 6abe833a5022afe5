//! Handoffs from web pages to the leader.

pub fn leader_connected() {}

pub fn leader_ready() {}
