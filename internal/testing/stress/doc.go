// Package stress holds no code of the product. Its tests put the public API under
// load: many goroutines, any number of cores, contexts that end, and modules of
// odd shapes, whose cost must grow no faster than their size.
package stress
