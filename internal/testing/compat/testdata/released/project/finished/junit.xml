<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rpa" tests="5" failures="1" errors="0" skipped="0" time="4.099">
  <testsuite name="address.yaml" tests="1" failures="0" errors="0" skipped="0" time="2.193" timestamp="2026-12-29T00:15:43">
    <testcase name="address" classname="address" file="address.yaml" time="2.193">
      <system-out>healed save.yaml:2: &#34;#save&#34; → {role: button, name: Save}: it fits button &#34;Save&#34; with a score of 1.00, and nothing else does&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="verify.yaml" tests="1" failures="0" errors="0" skipped="0" time="0.600" timestamp="2026-12-29T00:15:43">
    <testcase name="verify" classname="verify" file="verify.yaml" time="0.600"></testcase>
  </testsuite>
  <testsuite name="greet.yaml" tests="2" failures="0" errors="0" skipped="0" time="0.482" timestamp="2026-12-29T00:15:43">
    <testcase name="greet, row 1" classname="greet" file="greet.yaml" time="0.297"></testcase>
    <testcase name="greet, row 2" classname="greet" file="greet.yaml" time="0.185"></testcase>
  </testsuite>
  <testsuite name="wrong.yaml" tests="1" failures="1" errors="0" skipped="0" time="0.439" timestamp="2026-12-29T00:15:43">
    <testcase name="wrong" classname="wrong" file="wrong.yaml" time="0.439">
      <failure message="assert failed: page.title == &#34;Verified&#34; did not hold in 200ms" type="failed">wrong.yaml:3:5: assert failed: page.title == &#34;Verified&#34; did not hold in 200ms&#xA;  3 |   - assert: page.title == &#34;Verified&#34;&#xA;    |     ^^^^^^&#xA;  page:       http://shop.test/code (status 200)&#xA;  saw:        page.title = &#34;&#34;&#xA;  screenshot: finished/wrong/001-failure.png&#xA;</failure>
      <system-out>[[ATTACHMENT|finished/wrong/001-failure.png]]&#xA;</system-out>
    </testcase>
  </testsuite>
</testsuites>
