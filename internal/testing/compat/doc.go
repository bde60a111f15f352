// Package compat holds the tests that keep two promises: programs written against the release keep working, and
// what users stored with it still opens.
//
// The release itself made the locks, results folders and lists in testdata/released. Do not edit them to make a
// test pass. To make them again, from a checkout of the release with its bin/rpa built:
//
//	go test ./internal/testing/compat -run TestMakeData -release /path/to/checkout
package compat
