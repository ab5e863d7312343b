// Package ssa holds the rewrites of control flow that keep a function in SSA form: promoting
// allocas, repairing dominance, unifying exits, and reading and setting convergence tokens.
package ssa
