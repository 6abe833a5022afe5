//! The options page's port: the user's own way to change secrets.

use slicc_bridge::chrome::js::{from_js, to_js};
use slicc_bridge::chrome::runtime;
use slicc_bridge::protocol::secrets::{Edit, OPTIONS_PAGE, Overview};

use super::{change, current, fault, recover};
use crate::port::Port;

pub async fn serve(port: Port) {
    if runtime::own_page(&port.sender()).as_deref() != Some(OPTIONS_PAGE) {
        return;
    }
    while let Some(edit) = port.next().await.and_then(from_js::<Edit>) {
        recover(edit.start_over).await;
        let error = change(&mut |vault| vault.user_edits(&edit)).await.err();
        let overview = Overview { secrets: current().vault().listings(), error, fault: fault() };
        port.post(&to_js(&overview)).ok();
    }
}
