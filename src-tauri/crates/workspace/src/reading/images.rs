//! Images that every provider takes: whole, still, and not too large.

use std::io::Cursor;

use base64::Engine;
use belay_protocol::Image;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

/// Providers scale a larger image down themselves, or refuse it.
const LONGEST_SIDE: u32 = 1568;
const LARGEST_SENT: usize = 1 << 20;
const LARGEST_DECODED: u64 = 400 << 20;

pub fn format_of(start: &[u8]) -> Option<ImageFormat> {
    use ImageFormat::{Gif, Jpeg, Png, WebP};
    // GIF's mark is plain letters, with which a text could begin.
    image::guess_format(start)
        .ok()
        .filter(|format| matches!(format, Jpeg | Png | WebP) || (*format == Gif && start.contains(&0)))
}

/// The image, and its description. The error completes "The file is".
pub fn prepare(bytes: Vec<u8>, format: ImageFormat) -> Result<(Image, String), String> {
    let name = format!("{format:?}").to_uppercase();
    let damaged = |error| format!("a {name} image that cannot be decoded: {error}");
    let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let mut description = format!("a {name} image of {width} by {height} pixels");
    if decoder.total_bytes() > LARGEST_DECODED {
        return Err(format!("{description}, which is too large to show"));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let too_wide = width.max(height) > LONGEST_SIDE;
    let (format, bytes) = if too_wide || bytes.len() > LARGEST_SENT {
        if too_wide {
            picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
            description += &format!(", scaled to {} by {}", picture.width(), picture.height());
        }
        picture.apply_orientation(orientation);
        encode(&picture, format == ImageFormat::Jpeg).map_err(damaged)?
    } else {
        (format, bytes)
    };
    let data = base64::prelude::BASE64_STANDARD.encode(bytes);
    Ok((Image { media_type: format.to_mime_type().to_owned(), data }, description))
}

/// PNG keeps the text of a screenshot sharp, so it is tried first.
fn encode(picture: &DynamicImage, is_photograph: bool) -> ImageResult<(ImageFormat, Vec<u8>)> {
    let mut bytes = Vec::new();
    if !is_photograph {
        picture.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
        if bytes.len() <= LARGEST_SENT {
            return Ok((ImageFormat::Png, bytes));
        }
    }
    bytes.clear();
    picture.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 80))?;
    Ok((ImageFormat::Jpeg, bytes))
}
