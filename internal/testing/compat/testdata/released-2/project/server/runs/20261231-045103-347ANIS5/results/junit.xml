<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rpa" tests="3" failures="1" errors="1" skipped="0" time="0.947">
  <testsuite name="/tmp/shop/script-make-2/pay.yaml" tests="3" failures="1" errors="1" skipped="0" time="0.927" timestamp="2026-12-31T04:51:03">
    <testcase name="pay, row 1 (007)" classname="tmp.shop.script-make-2.pay" file="/tmp/shop/script-make-2/pay.yaml" time="0.533"></testcase>
    <testcase name="pay, row 2 (008)" classname="tmp.shop.script-make-2.pay" file="/tmp/shop/script-make-2/pay.yaml" time="0.394">
      <failure message="assert was interrupted" type="in_doubt">/tmp/shop/script-make-2/pay.yaml:10:5: assert was interrupted&#xA;  10 |   - assert: text(&#34;#receipt&#34;) == &#34;Paid &#34; + inputs.id&#xA;     |     ^^^^^^&#xA;  hint: check on the site whether it went through; then run with --resume and either --mark-done 008 or --rerun 008&#xA;In doubt: A once step was reached and the flow did not pass. Check on the site whether it took effect.&#xA;</failure>
    </testcase>
    <testcase name="pay, row 3 (009)" classname="tmp.shop.script-make-2.pay" file="/tmp/shop/script-make-2/pay.yaml" time="0.000">
      <error message="not started: the run was interrupted" type="interrupted">/tmp/shop/script-make-2/pay.yaml: not started: the run was interrupted&#xA;  hint: --resume runs what is left&#xA;</error>
    </testcase>
  </testsuite>
</testsuites>
