role: button
name: Delete
tag: button
id: del
class: act
at: [244, 120]
listed: true
refs: iwqbx
near: hfqjh hgego mioyw oxksg uzcov voeai yvold
heading: ydihj
scope: hfqjh hgego mioyw oxksg uzcov voeai yvold
cells: mioyw yiydh
look_alikes:
    - {name: same, tag: button, id: same, class: same, at: [244, 93], refs: rhazq, near: hdqtr mioyw msypy voeai, heading: same, scope: hdqtr mioyw msypy voeai}
    - {name: same, tag: button, id: same, class: same, at: [244, 146], refs: jette, near: grkxr nbfzl voeai, heading: same, scope: grkxr nbfzl voeai}
    - {name: voeai, tag: button, class: same, at: [193, 120], near: adxig hfqjh hgego mioyw oxksg uzcov yvold, heading: same, scope: adxig hfqjh hgego mioyw oxksg uzcov yvold}
    - {name: voeai, tag: button, class: same, at: [193, 93], near: adxig hdqtr mioyw msypy, heading: same, scope: adxig hdqtr mioyw msypy}
    - {name: voeai, tag: button, class: same, at: [193, 146], near: adxig grkxr nbfzl, heading: same, scope: adxig grkxr nbfzl}
