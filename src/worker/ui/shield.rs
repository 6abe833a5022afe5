//! Keeps the launcher and the overlay out of the agent's way.

use slicc_bridge::chrome::tabs::TabId;

#[derive(Clone, Copy)]
pub enum Cover {
    Input,
    Capture,
}

pub struct Shield;

pub async fn raise(_tab: TabId, _cover: Cover) -> Result<Shield, String> {
    Ok(Shield)
}
