package jdk

// TrainsAOTCacheInOneRun reports whether java has -XX:AOTCacheOutput.
func (r Release) TrainsAOTCacheInOneRun() bool { return r >= 25 }
