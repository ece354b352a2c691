@import java.util.List
@param PageContext context
@param String section
<header class="top">
  <div>
    <a class="brand" href="${Link.ROOT}"><img src="/assets/icon.svg" alt="" width="24" height="24">Warren</a>
    <nav aria-label="Pages">
      @for(String name : List.of("Overview", "Dead letters", "Pending", "Doctor", "Audit"))
        <a href="${name.equals("Overview") ? Link.ROOT : Link.to("/" + name.toLowerCase(java.util.Locale.ROOT).replace(' ', '-'))}"
           aria-current="${name.equals(section) ? "page" : null}">${name}</a>
      @endfor
    </nav>
    <form role="search" action="${Link.to("/message")}">
      <input type="search" name="id" placeholder="Find a message by id" aria-label="Find a message by id" required>
    </form>
    <%-- The content security policy stops a form that leads on to the provider, so a script follows that redirect. --%>
    <form class="who" method="post" action="${Link.to("/logout")}" hx-swap="none" hx-sync="this:drop"
          hx-post="${context.cookies().get(SingleSignOn.ID_TOKEN_COOKIE).isPresent() ? Link.to("/logout") : null}">
      @template.token(context = context, once = false)
      <span>${context.caller().user()}</span>
      @if(!context.mayChange())<b class="pill quiet" title="${PageContext.READ_ONLY}">read-only</b>@endif
      <button class="small">Log out</button>
    </form>
  </div>
</header>
