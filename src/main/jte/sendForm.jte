@import dev.warren.operations.QueueStatus
@param PageContext context
@param QueueStatus queue
!{String to = Link.to("/queue/send", "name", queue.name());}
<section id="send" class="card">
  <header><h2>Send a test message <small>it is handled like any other</small></h2></header>
  <form class="pad form" method="post" action="${to}" hx-post="${to}" hx-swap="none" hx-sync="this:drop">
    @template.token(context = context)
    <label class="field">Body<textarea name="body" rows="6" spellcheck="false" data-keep></textarea></label>
    <div class="fields">
      <label class="field">Content type<input name="type" value="application/json"></label>
      <label class="field">Id<input name="id" placeholder="a new one"></label>
      <label class="field">Key<input name="key" placeholder="none"></label>
    </div>
    <label class="field">Headers<textarea name="headers" rows="2" spellcheck="false" placeholder="name: value, one on each line" data-keep></textarea></label>
    <output role="alert" data-keep></output>
    <div>@template.button(context = context, label = "Send", look = "primary")</div>
  </form>
</section>
