//! Which addresses lie on this machine or its own network.

use std::net::{IpAddr, SocketAddr};

use belay_protocol::ApprovalRequest;
use reqwest::Url;

use crate::call::{Call, Halt};
use crate::wording::bad_request;

pub struct Resolved {
    pub addresses: Vec<SocketAddr>,
    pub is_nearby: bool,
}

/// A private address asks first, unless its origin is among the `approved`. `verb` begins the question.
pub async fn admit(call: &Call<'_>, verb: &str, url: &Url, approved: &mut Vec<String>) -> Result<Resolved, Halt> {
    let (Some(host), Some(port), "http" | "https") = (url.host_str(), url.port_or_known_default(), url.scheme()) else {
        return Err(bad_request(format!("{url} is not an http or https address."), "Only those can be reached.").into());
    };
    // Behind a proxy a name may not resolve here, and is then the proxy's to resolve.
    let found = tokio::net::lookup_host((host.trim_matches(['[', ']']), port)).await;
    let addresses: Vec<SocketAddr> = found.into_iter().flatten().collect();
    // A browser takes these names for this machine without asking a resolver.
    let is_nearby =
        host.trim_end_matches('.').ends_with(".localhost") || addresses.iter().any(|address| is_private(address.ip()));
    let origin = url.origin().ascii_serialization();
    if is_nearby && !approved.contains(&origin) {
        call.ask(ApprovalRequest {
            title: format!("{verb} this private address?"),
            subject: url.to_string(),
            reason: "It lies on this machine or its own network, and what it answers would go to the model.".to_owned(),
            ..ApprovalRequest::default()
        })
        .await?;
        approved.push(origin);
    }
    Ok(Resolved { addresses, is_nearby })
}

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let [first, second, ..] = address.octets();
            // 100.64/10 is the carriers' private range, which VPNs and some clouds' metadata use too.
            let is_shared = first == 100 && (64..128).contains(&second);
            address.is_private() || address.is_loopback() || address.is_link_local() || first == 0 || is_shared
        }
        IpAddr::V6(address) => {
            address.is_loopback()
                || address.is_unspecified()
                || address.is_unique_local()
                || address.is_unicast_link_local()
        }
    }
}
