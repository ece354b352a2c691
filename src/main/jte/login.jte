@param PageContext context
@param String problem
@param String next
@param String signOnLink
@template.shell(title = "Log in", content = @`
<main class="login">
  <h1 class="brand"><img src="/assets/icon.svg" alt="" width="32" height="32">Warren</h1>
  @template.notice(context = context)
  @if(!problem.isEmpty())<p class="banner bad" role="alert">${problem}</p>@endif
  @if(!signOnLink.isEmpty())
    <div class="card pad form"><a id="sign-on" class="button primary" href="${signOnLink}" autofocus>Log in with single sign-on</a></div>
  @endif
  <form class="card pad form" method="post" action="${Link.to("/login")}">
    <input type="hidden" name="next" value="${next}">
    <label class="field">User
      <input name="user" value="${context.text("user")}" autocomplete="username" autocapitalize="none" required autofocus="${signOnLink.isEmpty()}">
    </label>
    <label class="field">Password
      <input type="password" name="password" autocomplete="current-password" required>
    </label>
    <button class="${signOnLink.isEmpty() ? "primary" : null}">Log in</button>
  </form>
</main>
`)
