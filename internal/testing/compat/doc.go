// Package compat holds the tests that keep two promises: programs written against a release keep working, and
// what users stored with it still opens.
//
// The first release itself made the data in testdata/released, and the second made testdata/released-2, which has only
// what was new in it. Do not edit them to make a test pass. To make a set again, from a checkout of its release with bin/rpa built:
//
//	go test ./internal/testing/compat -run TestMakeSecondSet -release /path/to/checkout
package compat
