// One map for both versions. It is turned, because the button that points it north is hidden otherwise.
function drawMap({ fifth }) {
  const area = new ol.Feature(new ol.geom.Polygon([[[-3e5, -2e5], [4e5, -3e5], [3e5, 3e5], [-2e5, 2e5], [-3e5, -2e5]]]));
  const layer = () => new ol.layer.Vector({ source: new ol.source.Vector({ features: [area], attributions: '© <a href="/licence">Survey office</a>' }) });
  const { Zoom, ZoomSlider, Rotate, ZoomToExtent, FullScreen, OverviewMap, Attribution, ScaleLine, MousePosition } = ol.control;
  new ol.Map({
    target: "map",
    layers: [layer()],
    view: new ol.View({ center: [0, 0], zoom: 6, rotation: 0.3 }),
    controls: [
      new Zoom(), new ZoomSlider(), new Rotate(), ...(fifth ? [new ZoomToExtent()] : []), new FullScreen(),
      new OverviewMap({ layers: [layer()] }), new Attribution({ collapsible: true, collapsed: false }), new ScaleLine(), new MousePosition(),
    ],
  });
  // By default, several controls share one corner.
  document.head.insertAdjacentHTML("beforeend", `<style>
    .ol-zoomslider { top: 7.5em } .ol-rotate { top: 3em } .ol-scale-line { left: 4em } .ol-mouse-position { right: 4em }
  </style>`);
}
