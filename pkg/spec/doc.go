// Package spec reads flows. It turns YAML into a [Flow] in which every value knows its place, and reports
// every mistake that can be known without a browser as a [Diagnostic].
//
// The verbs that a flow may use are given as [VerbDef] values. Validation, the JSON Schema and the reference
// manual all follow from them.
package spec
