@import java.util.*
@param PageContext context
@param UUID id
@param Optional<EditableText> editable
@param String closed
!{String edit = Link.to("/dead-letter/edit", "id", id);}
<details id="edit" class="card fold">
  <summary>Edit and replay <small>the original is kept</small></summary>
  <div class="pad form">
    @if(editable.isPresent())
      <form class="form" method="post" action="${edit}" hx-post="${edit}" hx-swap="none" hx-sync="this:drop">
        @template.token(context = context)
        <%-- HTML drops the first line break in a text area, so there is one to spare. --%>
        <textarea name="body" rows="10" spellcheck="false" aria-label="New body" required data-keep>${"\n" + editable.get().text()}</textarea>
        <output role="alert" data-keep></output>
        <div>@template.button(context = context, label = "Replay with this text", look = "primary", unavailable = closed)</div>
      </form>
    @else
      <p class="muted">${EditableText.WHY_NOT}</p>
    @endif
    <form class="row" method="post" action="${Link.to("/dead-letter/upload", "id", id)}" enctype="multipart/form-data">
      @template.token(context = context)
      <input type="file" name="file" aria-label="A file with the new body" required>
      @template.button(context = context, label = "Replay with this file", unavailable = closed)
    </form>
  </div>
</details>
