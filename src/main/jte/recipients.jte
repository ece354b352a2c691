@import dev.warren.handler.email.Recipient
@import java.util.List
@param List<Recipient> recipients
@param boolean open
<section id="recipients" class="card">
  <header><h2>Recipients <small>${recipients.size()}</small></h2></header>
  <table class="rows">
    <thead><tr><th>Address</th><th>Result</th>@if(open)<th>A replay</th>@endif</tr></thead>
    <tbody>
      @for(Recipient recipient : recipients)
        <tr>
          <td class="label mono">${recipient.address()}</td>
          <td class="prose">${recipient.delivered() ? "Delivered" : recipient.refusal() == null ? "Not sent" : "Refused: " + recipient.refusal()}</td>
          @if(open)<td class="tight" data-label="A replay">${recipient.inReplay() ? "goes to it" : "leaves it out"}</td>@endif
        </tr>
      @endfor
    </tbody>
  </table>
</section>
