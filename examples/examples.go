// Package examples holds the bundled examples. Their documents are model-written and their labels
// model-labelled, for this project.
package examples

import "embed"

// Files has a folder for each example.
//
//go:embed topics
var Files embed.FS
