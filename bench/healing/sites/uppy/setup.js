function setUp(uppy) {
  uppy.use(Uppy.Dashboard, { inline: true, target: "#upload", metaFields: [{ id: "name", name: "Name" }] })
    .use(Uppy.Webcam, { target: Uppy.Dashboard })
    .use(Uppy.XHRUpload, { endpoint: "/upload" });
  for (const source of ["Dropbox", "GoogleDrive", "Url"]) uppy.use(Uppy[source], { target: Uppy.Dashboard, serverUrl: location.origin, companionUrl: location.origin });
  if (!new URL(location).searchParams.has("files")) return;
  for (const name of ["contract.pdf", "invoice-march.pdf", "invoice-april.pdf"]) uppy.addFile({ name, type: "application/pdf", data: new Blob([name]) });
}
