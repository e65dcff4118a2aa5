//! Contest packages: ICPC and Polygon, as a folder or a zip.
