<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rpa" tests="10" failures="4" errors="2" skipped="1" time="12.400">
  <testsuite name="flows/cancel.yaml" tests="1" failures="0" errors="0" skipped="0" time="5.200" timestamp="2026-03-02T09:30:00">
    <testcase name="Cancel an order" classname="flows.cancel" file="flows/cancel.yaml" time="5.200">
      <system-out>healed flows/cancel.yaml:8: &#34;#orders&#34; → {role: link, name: Orders}: same words and role&#xA;model-judged flows/shared.yaml:9: this pass rests on the model&#39;s word alone&#xA;warning flows/cancel.yaml: the lock file is read-only&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="flows/enter.yaml" tests="7" failures="3" errors="1" skipped="1" time="5.600" timestamp="2026-03-02T09:30:00">
    <testcase name="Enter orders, row 1 (A-001)" classname="flows.enter" file="flows/enter.yaml" time="0.800"></testcase>
    <testcase name="Enter orders, row 2 (A-002)" classname="flows.enter" file="flows/enter.yaml" time="0.800">
      <flakyFailure message="the tab crashed" type="failed"></flakyFailure>
      <system-out>flaky flows/enter.yaml:20: Enter orders, row 2 (A-002) passed on a retry: the tab crashed&#xA;</system-out>
    </testcase>
    <testcase name="Enter orders, row 3 (A-003)" classname="flows.enter" file="flows/enter.yaml" time="0.800">
      <failure message="the portal did not answer" type="in_doubt">flows/enter.yaml:20: the portal did not answer&#xA;In doubt: A once step was reached and the flow did not pass. Check on the site whether it took effect.&#xA;</failure>
    </testcase>
    <testcase name="Enter orders, row 4 (A-004)" classname="flows.enter" file="flows/enter.yaml" time="0.800">
      <failure message="the portal did not answer" type="failed">flows/enter.yaml:20: the portal did not answer&#xA;</failure>
    </testcase>
    <testcase name="Enter orders, row 5 (A-005)" classname="flows.enter" file="flows/enter.yaml" time="0.800">
      <failure message="the portal did not answer" type="failed">flows/enter.yaml:20: the portal did not answer&#xA;</failure>
    </testcase>
    <testcase name="Enter orders, row 6 (A-006)" classname="flows.enter" file="flows/enter.yaml" time="0.800">
      <skipped message="already entered"></skipped>
    </testcase>
    <testcase name="Enter orders, row 7 (A-007)" classname="flows.enter" file="flows/enter.yaml" time="0.800">
      <error message="the portal did not answer" type="error">flows/enter.yaml:20: the portal did not answer&#xA;  screenshot: /srv/out/enter/7/failure.png on worker w2&#xA;</error>
    </testcase>
  </testsuite>
  <testsuite name="flows/login.yaml" tests="1" failures="1" errors="0" skipped="0" time="10.350" timestamp="2026-03-02T09:30:00">
    <testcase name="Log in" classname="flows.login" file="flows/login.yaml" time="10.350">
      <failure message="click failed: nothing visible matched in 10s" type="failed">flows/login.yaml:14:5: click failed: nothing visible matched in 10s&#xA;  14 |   - click: {role: button, name: Log in}&#xA;     |     ^^^^^&#xA;  page:       https://portal.example.com/login (status 200)&#xA;  local:      refused button &#34;Sign up&#34;: same place, different meaning&#xA;  screenshot: rpa-results/login/failure.png&#xA;  hint: nothing was clicked. If the button was renamed, change `name`.&#xA;</failure>
      <system-out>refused flows/login.yaml:14: button &#34;Sign up&#34; (local): same place, different meaning&#xA;[[ATTACHMENT|rpa-results/login/failure.png]]&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="rpa" tests="1" failures="0" errors="1" skipped="0" time="0.000" timestamp="2026-03-02T09:30:00">
    <testcase name="the run" classname="rpa" time="0.000">
      <error message="stopped after 3 failures in a row" type="error">stopped after 3 failures in a row&#xA;  hint: go on with --resume&#xA;</error>
    </testcase>
  </testsuite>
</testsuites>
