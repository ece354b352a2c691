@import gg.jte.Content
@param String title
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"includeIndicatorStyles":false,"allowEval":false,"allowScriptTags":false,"historyEnabled":false}'>
  <title>${title} · Warren</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/webjars/uplot/1.6.30/dist/uPlot.min.css">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/controls.css">
  <link rel="stylesheet" href="/assets/parts.css">
  <script defer src="/webjars/htmx.org/2.0.4/dist/htmx.min.js"></script>
  <script defer src="/webjars/uplot/1.6.30/dist/uPlot.iife.min.js"></script>
  <script type="module" blocking="render" src="/assets/console.js"></script>
</head>
<body>
${content}
</body>
</html>
