//! Back-propagation.
