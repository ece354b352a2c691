@import gg.jte.Content
@param PageContext context
@param String title
@param String section = ""
@param int refreshSeconds = 0
@param boolean narrow = false
@param Content content
@template.shell(title = title, content = @`
<a class="skip" href="#page">Skip to the content</a>
@if(context.loggedIn())
  @template.navigation(context = context, section = section)
@endif
<div id="stale" role="alert" hidden><span></span></div>
<main id="page" tabindex="-1" class="${narrow ? "narrow" : ""}" data-title="${title} · Warren" data-refresh="${refreshSeconds}">
  @template.notice(context = context)
  ${content}
</main>
@if(refreshSeconds > 0)
  <div id="poller" hx-get="${context.address()}" hx-trigger="refresh" hx-swap="none" hx-sync="this:drop" hx-request='{"timeout":15000}'></div>
@endif
`)
