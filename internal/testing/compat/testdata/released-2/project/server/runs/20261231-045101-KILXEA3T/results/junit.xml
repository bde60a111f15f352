<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rpa" tests="1" failures="0" errors="0" skipped="0" time="2.107">
  <testsuite name="/tmp/shop/script-make-2/greet.yaml" tests="1" failures="0" errors="0" skipped="0" time="1.082" timestamp="2026-12-31T04:51:01">
    <testcase name="greet" classname="tmp.shop.script-make-2.greet" file="/tmp/shop/script-make-2/greet.yaml" time="1.082"></testcase>
  </testsuite>
</testsuites>
