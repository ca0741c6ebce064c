<?xml version="1.0" encoding="UTF-8"?>
<mapper namespace="sample.library.LoanMapper">
  <select id="findOpen" resultType="map">
    SELECT l.id, l.due_on, b.title, r.name
    FROM loan l JOIN book b ON b.id = l.book_id JOIN reader r ON r.id = l.reader_id
    WHERE l.returned_on IS NULL
  </select>
  <select id="countForBook" resultType="int">SELECT COUNT(*) FROM loan WHERE book_id = #{bookId}</select>
  <select id="mayBorrow" resultType="boolean">SELECT status = 0 FROM reader WHERE id = #{readerId}</select>
  <select id="bookOf" resultType="long">SELECT book_id FROM loan WHERE id = #{id}</select>
  <insert id="insert">
    INSERT INTO loan (book_id, reader_id, due_on) VALUES (#{bookId}, #{readerId}, CURRENT_DATE + INTERVAL 30 DAY)
  </insert>
  <update id="close">UPDATE loan SET returned_on = CURRENT_DATE WHERE id = #{id} AND returned_on IS NULL</update>
</mapper>
