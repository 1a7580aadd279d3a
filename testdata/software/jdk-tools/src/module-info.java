/** Greets. */
module hello { exports hello; }
