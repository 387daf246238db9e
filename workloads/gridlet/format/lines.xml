<!-- Lines of text below one line of header, which every part gets. -->
<format name="lines" extension="txt">
  <parse>
    <text name="header" pattern="[^\r\n]*(\r\n?|\n)"/>
    <repeat>
      <text name="line" pattern="[^\r\n]*(\r\n?|\n)?"/>
    </repeat>
  </parse>
  <split units="/line">
    <delete select="/line[@index &lt; $first or @index > $last]"/>
  </split>
  <merge>
    <each>
      <variable name="header" from="part" select="string(/header)"/>
      <require test="/header = $header" else="the outputs do not all begin with the same header line, so merging would lose a line of each"/>
      <update select="/line[not(ends-with(., '&#10;') or ends-with(., '&#13;'))]" value="concat(., '&#10;')"/>
      <insert from="part" select="/line" into="/"/>
    </each>
  </merge>
</format>
